# Generated from the notebooks by `make stages`: edit those, not this file.
stages:
  sources:
    cmd: python -m thumbrule.workflow sources default participant_data aid_formats aid_transfer description_studies planning_tutor risky_tutor own_study planning_benchmarks planning_scores 
      planning_episodes aid_derivation aid_search own_problem bias_model risky_posterior risky_strategies simulated_cohorts neural_posterior neural_training paper_networks neural_scores large_problems
      consistency report
    deps:
      - notebooks/01_participant_data.ipynb
      - notebooks/02_aid_formats.ipynb
      - notebooks/03_aid_transfer.ipynb
      - notebooks/04_description_studies.ipynb
      - notebooks/05_planning_tutor.ipynb
      - notebooks/06_risky_tutor.ipynb
      - notebooks/07_own_study.ipynb
      - notebooks/08_planning_benchmarks.ipynb
      - notebooks/09_planning_scores.ipynb
      - notebooks/10_planning_episodes.ipynb
      - notebooks/11_aid_derivation.ipynb
      - notebooks/12_aid_search.ipynb
      - notebooks/13_own_problem.ipynb
      - notebooks/14_bias_model.ipynb
      - notebooks/15_risky_posterior.ipynb
      - notebooks/16_risky_strategies.ipynb
      - notebooks/17_simulated_cohorts.ipynb
      - notebooks/18_neural_posterior.ipynb
      - notebooks/19_neural_training.ipynb
      - notebooks/20_paper_networks.ipynb
      - notebooks/21_neural_scores.ipynb
      - notebooks/22_large_problems.ipynb
      - notebooks/23_consistency.ipynb
      - notebooks/24_report.ipynb
      - lib/thumbrule
    outs:
      - data/results/sources:
          cache: false
          persist: true
  participant_data:
    cmd: python -m thumbrule.workflow run participant_data default
    deps:
      - data/results/sources/participant_data.json
    outs:
      - data/results/participant_data:
          cache: false
          persist: true
      - data/results/notebooks/01_participant_data.ipynb:
          cache: false
          persist: true
    always_changed: true
  aid_formats:
    cmd: python -m thumbrule.workflow run aid_formats default
    deps:
      - data/results/sources/aid_formats.json
      - data/results/participant_data/manifest.json
    outs:
      - data/results/aid_formats:
          cache: false
          persist: true
      - data/results/notebooks/02_aid_formats.ipynb:
          cache: false
          persist: true
  aid_transfer:
    cmd: python -m thumbrule.workflow run aid_transfer default
    deps:
      - data/results/sources/aid_transfer.json
      - data/results/participant_data/manifest.json
    outs:
      - data/results/aid_transfer:
          cache: false
          persist: true
      - data/results/notebooks/03_aid_transfer.ipynb:
          cache: false
          persist: true
  description_studies:
    cmd: python -m thumbrule.workflow run description_studies default
    deps:
      - data/results/sources/description_studies.json
      - data/results/participant_data/manifest.json
      - ${default.description_studies.reports}
    params:
      - default.description_studies
    outs:
      - data/results/description_studies:
          cache: false
          persist: true
      - data/results/notebooks/04_description_studies.ipynb:
          cache: false
          persist: true
  planning_tutor:
    cmd: python -m thumbrule.workflow run planning_tutor default
    deps:
      - data/results/sources/planning_tutor.json
      - data/results/participant_data/manifest.json
    params:
      - seed
    outs:
      - data/results/planning_tutor:
          cache: false
          persist: true
      - data/results/notebooks/05_planning_tutor.ipynb:
          cache: false
          persist: true
  risky_tutor:
    cmd: python -m thumbrule.workflow run risky_tutor default
    deps:
      - data/results/sources/risky_tutor.json
      - data/results/participant_data/manifest.json
    params:
      - seed
    outs:
      - data/results/risky_tutor:
          cache: false
          persist: true
      - data/results/notebooks/06_risky_tutor.ipynb:
          cache: false
          persist: true
  own_study:
    cmd: python -m thumbrule.workflow run own_study default
    deps:
      - data/results/sources/own_study.json
      - ${default.own_study.problem}
      - ${default.own_study.trials}
    params:
      - seed
      - default.own_study
    outs:
      - data/results/own_study:
          cache: false
          persist: true
      - data/results/notebooks/07_own_study.ipynb:
          cache: false
          persist: true
  planning_benchmarks:
    cmd: python -m thumbrule.workflow run planning_benchmarks default
    deps:
      - data/results/sources/planning_benchmarks.json
    outs:
      - data/results/planning_benchmarks:
          cache: false
          persist: true
      - data/results/notebooks/08_planning_benchmarks.ipynb:
          cache: false
          persist: true
  planning_scores:
    cmd: python -m thumbrule.workflow run planning_scores default
    deps:
      - data/results/sources/planning_scores.json
    params:
      - seed
      - default.planning_scores
    outs:
      - data/results/planning_scores:
          cache: false
          persist: true
      - data/results/notebooks/09_planning_scores.ipynb:
          cache: false
          persist: true
    metrics:
      - metrics/planning_scores.json:
          cache: false
          persist: true
  planning_episodes:
    cmd: python -m thumbrule.workflow run planning_episodes default
    deps:
      - data/results/sources/planning_episodes.json
      - data/results/planning_scores/by_description.csv
      - data/results/planning_scores/scores.csv
    params:
      - seed
      - default.planning_episodes
    outs:
      - data/results/planning_episodes:
          cache: false
          persist: true
      - data/results/notebooks/10_planning_episodes.ipynb:
          cache: false
          persist: true
  aid_derivation:
    cmd: python -m thumbrule.workflow run aid_derivation default
    deps:
      - data/results/sources/aid_derivation.json
    params:
      - seed
      - default.aid_derivation
    outs:
      - data/results/aid_derivation:
          cache: false
          persist: true
      - data/results/notebooks/11_aid_derivation.ipynb:
          cache: false
          persist: true
  aid_search:
    cmd: python -m thumbrule.workflow run aid_search default
    deps:
      - data/results/sources/aid_search.json
    params:
      - seed
      - default.aid_search
    outs:
      - data/results/aid_search:
          cache: false
          persist: true
      - data/results/notebooks/12_aid_search.ipynb:
          cache: false
          persist: true
    metrics:
      - metrics/aid_search.json:
          cache: false
          persist: true
  own_problem:
    cmd: python -m thumbrule.workflow run own_problem default
    deps:
      - data/results/sources/own_problem.json
      - ${default.own_problem.problem}
    params:
      - seed
      - default.own_problem
    outs:
      - data/results/own_problem:
          cache: false
          persist: true
      - data/results/notebooks/13_own_problem.ipynb:
          cache: false
          persist: true
  bias_model:
    cmd: python -m thumbrule.workflow run bias_model default
    deps:
      - data/results/sources/bias_model.json
      - data/results/participant_data/manifest.json
    params:
      - seed
    outs:
      - data/results/bias_model:
          cache: false
          persist: true
      - data/results/notebooks/14_bias_model.ipynb:
          cache: false
          persist: true
  risky_posterior:
    cmd: python -m thumbrule.workflow run risky_posterior default
    deps:
      - data/results/sources/risky_posterior.json
      - data/results/bias_model/biases.csv
      - data/results/participant_data/manifest.json
    params:
      - seed
      - default.risky_posterior
    outs:
      - data/results/risky_posterior:
          cache: false
          persist: true
      - data/results/notebooks/15_risky_posterior.ipynb:
          cache: false
          persist: true
  risky_strategies:
    cmd: python -m thumbrule.workflow run risky_strategies default
    deps:
      - data/results/sources/risky_strategies.json
      - data/results/risky_posterior/benchmarks.npz
    params:
      - seed
      - default.risky_strategies
    outs:
      - data/results/risky_strategies:
          cache: false
          persist: true
      - data/results/notebooks/16_risky_strategies.ipynb:
          cache: false
          persist: true
    metrics:
      - metrics/risky_strategies.json:
          cache: false
          persist: true
  simulated_cohorts:
    cmd: python -m thumbrule.workflow run simulated_cohorts default
    deps:
      - data/results/sources/simulated_cohorts.json
      - data/results/risky_posterior/benchmarks.npz
      - data/results/risky_strategies/weights.csv
    params:
      - seed
      - default.simulated_cohorts
    outs:
      - data/results/simulated_cohorts:
          cache: false
          persist: true
      - data/results/notebooks/17_simulated_cohorts.ipynb:
          cache: false
          persist: true
  neural_posterior:
    cmd: python -m thumbrule.workflow run neural_posterior default
    deps:
      - data/results/sources/neural_posterior.json
    params:
      - seed
      - default.neural_posterior
    outs:
      - data/results/neural_posterior:
          cache: false
          persist: true
      - data/results/notebooks/18_neural_posterior.ipynb:
          cache: false
          persist: true
  neural_training:
    cmd: python -m thumbrule.workflow run neural_training default
    deps:
      - data/results/sources/neural_training.json
      - data/results/risky_posterior/benchmarks.npz
    params:
      - seed
      - default.neural_training
    outs:
      - data/results/neural_training:
          cache: false
          persist: true
      - data/results/notebooks/19_neural_training.ipynb:
          cache: false
          persist: true
  paper_networks:
    cmd: python -m thumbrule.workflow run paper_networks default
    deps:
      - data/results/sources/paper_networks.json
    params:
      - seed
      - default.paper_networks
    outs:
      - data/frozen/paper_networks:
          cache: false
          persist: true
      - data/frozen/notebooks/20_paper_networks.ipynb:
          cache: false
          persist: true
    frozen: true
  neural_scores:
    cmd: python -m thumbrule.workflow run neural_scores default
    deps:
      - data/results/sources/neural_scores.json
      - data/published/mehta2022.csv
      - data/results/neural_posterior/posteriors.csv
      - data/results/neural_training/curves.csv
      - data/results/neural_training/planning.csv
      - data/results/neural_training/risky.csv
      - data/results/neural_training/risky_drqn.strategy
      - data/frozen/paper_networks/clicks.csv
      - data/frozen/paper_networks/curves.csv
      - data/frozen/paper_networks/networks.csv
      - data/frozen/paper_networks/run.csv
      - data/results/planning_episodes/tests.csv
      - data/results/planning_scores/by_description.csv
      - data/results/risky_posterior/benchmarks.npz
      - data/results/risky_strategies/by_world.csv
      - data/results/risky_strategies/weights.csv
    params:
      - seed
    outs:
      - data/results/neural_scores:
          cache: false
          persist: true
      - data/results/notebooks/21_neural_scores.ipynb:
          cache: false
          persist: true
    metrics:
      - metrics/neural_scores.json:
          cache: false
          persist: true
  large_problems:
    cmd: python -m thumbrule.workflow run large_problems default
    deps:
      - data/results/sources/large_problems.json
    params:
      - seed
      - default.large_problems
    outs:
      - data/results/large_problems:
          cache: false
          persist: true
      - data/results/notebooks/22_large_problems.ipynb:
          cache: false
          persist: true
  consistency:
    cmd: python -m thumbrule.workflow run consistency default
    deps:
      - data/results/sources/consistency.json
      - data/published
    outs:
      - data/results/consistency:
          cache: false
          persist: true
      - data/results/notebooks/23_consistency.ipynb:
          cache: false
          persist: true
  report:
    cmd: python -m thumbrule.workflow run report default
    deps:
      - data/results/sources/report.json
      - data/published
      - data/results/participant_data
      - data/results/aid_formats
      - data/results/aid_transfer
      - data/results/description_studies
      - data/results/planning_tutor
      - data/results/risky_tutor
      - data/results/own_study
      - data/results/planning_benchmarks
      - data/results/planning_scores
      - data/results/planning_episodes
      - data/results/aid_derivation
      - data/results/aid_search
      - data/results/own_problem
      - data/results/bias_model
      - data/results/risky_posterior
      - data/results/risky_strategies
      - data/results/simulated_cohorts
      - data/results/neural_posterior
      - data/results/neural_training
      - data/frozen/paper_networks
      - data/results/neural_scores
      - data/results/large_problems
      - data/results/consistency
    params:
      - seed
    outs:
      - data/results/report:
          cache: false
          persist: true
      - data/results/notebooks/24_report.ipynb:
          cache: false
          persist: true
      - data/results/claims.csv:
          cache: false
          persist: true
      - data/results/conclusions.csv:
          cache: false
          persist: true
      - data/results/report.html:
          cache: false
          persist: true
      - data/results/scores.csv:
          cache: false
          persist: true
      - figures:
          cache: false
          persist: true
