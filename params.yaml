# One block per stage. `smoke` and `paper` list only what they change in `default`.
seed: 2022

# What `make` and a bare `dvc repro` run.
default:
  description_studies:
    reports: data/own/descriptions # your own table of reports, or a folder of them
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
  planning_scores:
    search_calls: 32 # weight vectors that Bayesian optimisation tries
    training_episodes: 32000 # per weight vector, at most: clear losers stop early
    p_thresh: 0.99 # robust BMPS ignores the least likely worlds beyond this mass
    share_weights: true # among descriptions that are mirror images
    random_episodes: 100000 # per description, for the one policy that isn't scored exactly
  planning_episodes:
    flight_episodes: 24000 # per strategy, for the t tests
    web_episodes: 8000
  aid_derivation:
    demonstrations: 64
    repeats: 10 # derivations from fresh demonstrations
  aid_search:
    examples: [increasing, decreasing, constant, road_trip, mortgage] # besides the two benchmarks
    effort: 1.0 # scales the search's budget
  own_problem:
    problem: problems/field_season.yaml
    doubts: [0, 0.125, 0.25, 0.5, 1, 2, 4, 8] # true odds of a wrong description, over the modelled odds
    effort: 1.0
  risky_posterior:
    descriptions: 86 # how many of the benchmark descriptions to use
    chains: 4
    steps: 3000 # per chain; doubled until the chains converge
  risky_strategies:
    share_weights: true # among a condition's benchmarks
    search_calls: 24 # weight vectors that Bayesian optimisation tries
    training_episodes: 8000 # per weight vector, at most: clear losers stop early
    feature_draws: 256 # lattice points behind each sampled feature
    value_rounds: 30 # of fitted value iteration, for `best`
    test_episodes: 400 # per benchmark and condition
  simulated_cohorts:
    flight_group_size: 89 # simulated people per condition
    risky_group_size: 172 # the same, over both click costs
    uptake: 0.3 # mean share of trials on which a tutored person follows the tutor
    power_uptakes: [0, 0.1, 0.2, 0.4] # one power curve for each; 0 is no effect
    power_group_sizes: [10, 20, 40, 80, 160, 320, 640] # people per condition along each curve
    power_studies: 500 # simulated studies behind each point
  neural_posterior:
    examples: [10000, 2000000] # a network is trained on each number of simulated describers
  neural_training:
    published: false # the paper's networks and hyperparameters, one network per description
    length: 1.0 # scales the number of training episodes
    device: cpu # or a torch device such as cuda
    planning_episodes: 30000 # per description, where a network can't be scored exactly
    risky_episodes: 400 # per benchmark and condition; equal to test_episodes, they are the same trials
  paper_networks: # frozen: a change takes effect with `make networks`
    drqn_rate: 0.0001 # learning rates, from the authors' code
    flight_meta_rl_rate: 0.0002
    web_meta_rl_rate: 0.0001
    printed_rate: 0.00001 # from Table 1, for DRQN in Flight Planning
    length: 1.0 # scales the printed numbers of training episodes
    episodes: 30000 # per network, where it can't be scored exactly
  large_problems:
    sizes: [[7, 3], [20, 4]] # options and attributes, for each family of tables
    published: [disaster, five_step, goals_36, goals_90]
    search_calls: 10 # weight vectors that BMPS tries
    episodes: 1000 # per problem and method, to score it; half as many to train

# For tests: every notebook, on budgets too small to mean anything.
smoke:
  large_problems:
    sizes: [[3, 2]]
    published: [disaster]
    search_calls: 2
    episodes: 200
  planning_scores:
    search_calls: 2
    training_episodes: 200
    random_episodes: 1000
  planning_episodes:
    flight_episodes: 500
    web_episodes: 500
  aid_derivation:
    repeats: 1
  aid_search:
    examples: [road_trip]
    effort: 0.01
  own_problem:
    doubts: [0, 1, 4]
    effort: 0.01
  risky_posterior:
    descriptions: 2
  risky_strategies:
    search_calls: 2
    training_episodes: 50
    feature_draws: 128
    value_rounds: 1
    test_episodes: 20
  simulated_cohorts:
    flight_group_size: 10
    risky_group_size: 10
    power_group_sizes: [10, 40]
    power_studies: 20
  neural_posterior:
    examples: [10000]
  neural_training:
    length: 0.005
    planning_episodes: 100
    risky_episodes: 20
  paper_networks:
    length: 0.0001
    episodes: 20

# The papers' own architectures, hyperparameters and sample sizes.
paper:
  planning_scores:
    search_calls: 20
    training_episodes: 500
    share_weights: false
  aid_search:
    effort: 4
  own_problem:
    effort: 4
  risky_posterior:
    steps: 25000
  risky_strategies:
    share_weights: false
    search_calls: 20
    training_episodes: 500
    feature_draws: 1000
    test_episodes: 4000
  simulated_cohorts:
    power_studies: 5000
  neural_posterior:
    examples: [10000]
  neural_training:
    published: true
    risky_episodes: 4000
