# One block per stage. Every profile has the same keys; `default` explains them.
seed: 2022

# What `make` and a bare `dvc repro` run.
default:
  description_studies:
    reports: data/own/descriptions  # your own table of reports, or a folder of them
  planning_scores:
    search_calls: 32 # weight vectors that Bayesian optimisation tries
    training_episodes: 32000 # per weight vector, at most: clear losers stop early
    p_thresh: 0.99 # robust BMPS ignores the least likely worlds beyond this mass
    share_weights: true # among descriptions that are mirror images
    random_episodes: 100000 # per description, for the one policy that isn't scored exactly
  planning_episodes:
    flight_episodes: 24000 # per strategy, for the t tests
    web_episodes: 8000
  own_study:
    trials: data/own/trials  # your own trial table, or a folder of them
    exclude_idle: true  # leave out those who make no click on most planning trials

# For tests: every notebook, on budgets too small to mean anything.
smoke:
  description_studies:
    reports: data/own/descriptions
  planning_scores:
    search_calls: 2
    training_episodes: 200
    p_thresh: 0.99
    share_weights: true
    random_episodes: 1000
  planning_episodes:
    flight_episodes: 500
    web_episodes: 500
  own_study:
    trials: data/own/trials
    exclude_idle: true

# The papers' own architectures, hyperparameters and sample sizes.
paper:
  description_studies:
    reports: data/own/descriptions
  planning_scores:
    search_calls: 20
    training_episodes: 500
    p_thresh: 0.99
    share_weights: false
    random_episodes: 100000
  planning_episodes:
    flight_episodes: 24000
    web_episodes: 8000
  own_study:
    trials: data/own/trials
    exclude_idle: true
