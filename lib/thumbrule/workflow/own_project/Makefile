# Any Python that has thumbrule installed.
PYTHON ?= python3
PROFILE ?= default

.PHONY: repro lab stages

repro:
	"$(PYTHON)" -m thumbrule.workflow repro "$(PROFILE)"

lab:
	"$(PYTHON)" -m thumbrule.workflow lab

stages:
	"$(PYTHON)" -m thumbrule.workflow stages
