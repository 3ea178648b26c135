# Any Python that has thumbrule, with its extra `workflow`.
PYTHON ?= python3
PROFILE ?= default

.PHONY: repro lab stages

repro:
	"$(PYTHON)" -m thumbrule.workflow repro "$(PROFILE)"

lab:
	"$(PYTHON)" -m thumbrule.workflow lab

stages:
	"$(PYTHON)" -m thumbrule.workflow stages
