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
    problem: problems/field_season.yaml # what people played: for power, agreement and regret
    example: "" # or a shipped example, such as road_trip, in its place
    columns: {} # your own headings, such as {score: Points}
    baseline: "" # the condition that the others are compared with
    exclude_idle: false # leave out those who make no click on most planning trials
    as_published: false # Student's t and other classical tests, which assume equal spreads
    power_group_sizes: [10, 20, 40, 80, 160]
    power_uptakes: [0.1, 0.2, 0.4, 0.8] # mean share of trials on which a taught person follows
    power_trials: 15 # test trials per person

# `make PROFILE=smoke` only checks that everything runs.
smoke:
  own_problem:
    doubts: [0, 1, 4]
    effort: 0.01
