# One block per stage. `smoke` lists only what it changes in `default`.
seed: 2022

# What `make` and a bare `dvc repro` run.
default:
  own_problem:
    problem: problems/field_season.yaml # from this folder, or an absolute path
    doubts: [0, 0.125, 0.25, 0.5, 1, 2, 4, 8] # true odds of a wrong description, over the modelled odds
    effort: 1.0 # scales the search for an aid
  own_study:
    trials: data/own/trials # your own trial table, or a folder of them
    exclude_idle: true # leave out those who make no click on most planning trials

# `make PROFILE=smoke` only checks that everything runs.
smoke:
  own_problem:
    doubts: [0, 1, 4]
    effort: 0.01
