# Generated from the notebooks by `make stages`: edit those, not this file.
stages:
  participant_data:
    cmd: python -m thumbrule.workflow run participant_data default
    deps:
      - notebooks/01_participant_data.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
    outs:
      - data/results/participant_data:
          cache: false
    always_changed: true
  aid_formats:
    cmd: python -m thumbrule.workflow run aid_formats default
    deps:
      - notebooks/02_aid_formats.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/studies
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/participant_data/manifest.json
    outs:
      - data/results/aid_formats:
          cache: false
  aid_transfer:
    cmd: python -m thumbrule.workflow run aid_transfer default
    deps:
      - notebooks/03_aid_transfer.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/studies
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/participant_data/manifest.json
    outs:
      - data/results/aid_transfer:
          cache: false
  description_studies:
    cmd: python -m thumbrule.workflow run description_studies default
    deps:
      - notebooks/04_description_studies.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/risky/bias.py
      - lib/thumbrule/risky/readers.py
      - lib/thumbrule/risky/task.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/studies
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/participant_data/manifest.json
      - ${default.description_studies.reports}
    params:
      - default.description_studies
    outs:
      - data/results/description_studies:
          cache: false
  planning_tutor:
    cmd: python -m thumbrule.workflow run planning_tutor default
    deps:
      - notebooks/05_planning_tutor.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/studies
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/participant_data/manifest.json
    params:
      - seed
    outs:
      - data/results/planning_tutor:
          cache: false
  risky_tutor:
    cmd: python -m thumbrule.workflow run risky_tutor default
    deps:
      - notebooks/06_risky_tutor.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/studies
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/participant_data/manifest.json
    params:
      - seed
    outs:
      - data/results/risky_tutor:
          cache: false
  own_study:
    cmd: python -m thumbrule.workflow run own_study default
    deps:
      - notebooks/07_own_study.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/studies
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - ${default.own_study.trials}
    params:
      - seed
      - default.own_study
    outs:
      - data/results/own_study:
          cache: false
  planning_benchmarks:
    cmd: python -m thumbrule.workflow run planning_benchmarks default
    deps:
      - notebooks/08_planning_benchmarks.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/io/layout.py
      - lib/thumbrule/planning/io/problem_file.py
      - lib/thumbrule/planning/io/schema.py
      - lib/thumbrule/report/boards.py
      - lib/thumbrule/report/episodes.py
      - lib/thumbrule/report/marks.py
      - lib/thumbrule/report/planning_scores.py
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
    outs:
      - data/results/planning_benchmarks:
          cache: false
  planning_scores:
    cmd: python -m thumbrule.workflow run planning_scores default
    deps:
      - notebooks/09_planning_scores.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/bmps
      - lib/thumbrule/learners/planning_study.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io/problem_file.py
      - lib/thumbrule/planning/io/saving.py
      - lib/thumbrule/planning/io/schema.py
      - lib/thumbrule/planning/voc
      - lib/thumbrule/report/episodes.py
      - lib/thumbrule/report/marks.py
      - lib/thumbrule/report/planning_scores.py
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
    params:
      - seed
      - default.planning_scores
    outs:
      - data/results/planning_scores:
          cache: false
  planning_episodes:
    cmd: python -m thumbrule.workflow run planning_episodes default
    deps:
      - notebooks/10_planning_episodes.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/bmps
      - lib/thumbrule/learners/planning_study.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io
      - lib/thumbrule/planning/voc
      - lib/thumbrule/report/boards.py
      - lib/thumbrule/report/episodes.py
      - lib/thumbrule/report/marks.py
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/planning_scores/by_description.csv
      - data/results/planning_scores/scores.csv
    params:
      - seed
      - default.planning_episodes
    outs:
      - data/results/planning_episodes:
          cache: false
  aid_derivation:
    cmd: python -m thumbrule.workflow run aid_derivation default
    deps:
      - notebooks/11_aid_derivation.ipynb
      - lib/thumbrule/aids
      - lib/thumbrule/aids/engine
      - lib/thumbrule/aids/induction
      - lib/thumbrule/aids/search
      - lib/thumbrule/aids/wording
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/papers/becker
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io
      - lib/thumbrule/planning/voc
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
    params:
      - seed
      - default.aid_derivation
    outs:
      - data/results/aid_derivation:
          cache: false
  aid_search:
    cmd: python -m thumbrule.workflow run aid_search default
    deps:
      - notebooks/12_aid_search.ipynb
      - lib/thumbrule/aids
      - lib/thumbrule/aids/engine
      - lib/thumbrule/aids/induction
      - lib/thumbrule/aids/search
      - lib/thumbrule/aids/wording/phrases.py
      - lib/thumbrule/aids/wording/translation.py
      - lib/thumbrule/aids/wording/vocabulary.py
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/papers/becker/aids.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io
      - lib/thumbrule/planning/voc
      - lib/thumbrule/report/aid_figures.py
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
    params:
      - seed
      - default.aid_search
    outs:
      - data/results/aid_search:
          cache: false
  own_problem:
    cmd: python -m thumbrule.workflow run own_problem default
    deps:
      - notebooks/13_own_problem.ipynb
      - lib/thumbrule/aids
      - lib/thumbrule/aids/engine
      - lib/thumbrule/aids/induction
      - lib/thumbrule/aids/search
      - lib/thumbrule/aids/wording/phrases.py
      - lib/thumbrule/aids/wording/translation.py
      - lib/thumbrule/aids/wording/vocabulary.py
      - lib/thumbrule/api.py
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/bmps
      - lib/thumbrule/learners/fitted_values.py
      - lib/thumbrule/learners/methods.py
      - lib/thumbrule/learners/neural
      - lib/thumbrule/learners/risky.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io
      - lib/thumbrule/planning/voc
      - lib/thumbrule/report/aid_figures.py
      - lib/thumbrule/risky
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - ${default.own_problem.problem}
    params:
      - seed
      - default.own_problem
    outs:
      - data/results/own_problem:
          cache: false
  bias_model:
    cmd: python -m thumbrule.workflow run bias_model default
    deps:
      - notebooks/14_bias_model.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/report/payoffs.py
      - lib/thumbrule/risky/bias.py
      - lib/thumbrule/risky/bias_study.py
      - lib/thumbrule/risky/laws.py
      - lib/thumbrule/risky/readers.py
      - lib/thumbrule/risky/task.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/participant_data/manifest.json
    params:
      - seed
    outs:
      - data/results/bias_model:
          cache: false
  risky_posterior:
    cmd: python -m thumbrule.workflow run risky_posterior default
    deps:
      - notebooks/15_risky_posterior.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/report/payoffs.py
      - lib/thumbrule/risky
      - lib/thumbrule/sources.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/bias_model/biases.csv
      - data/results/participant_data/manifest.json
    params:
      - seed
      - default.risky_posterior
    outs:
      - data/results/risky_posterior:
          cache: false
  risky_strategies:
    cmd: python -m thumbrule.workflow run risky_strategies default
    deps:
      - notebooks/16_risky_strategies.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/bmps
      - lib/thumbrule/learners/fitted_values.py
      - lib/thumbrule/learners/risky_study.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/report/episodes.py
      - lib/thumbrule/report/marks.py
      - lib/thumbrule/report/projected_tests.py
      - lib/thumbrule/report/risky_scores.py
      - lib/thumbrule/risky
      - lib/thumbrule/sources.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/risky_posterior/benchmarks.npz
    params:
      - seed
      - default.risky_strategies
    outs:
      - data/results/risky_strategies:
          cache: false
  simulated_cohorts:
    cmd: python -m thumbrule.workflow run simulated_cohorts default
    deps:
      - notebooks/17_simulated_cohorts.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/bmps
      - lib/thumbrule/learners/fitted_values.py
      - lib/thumbrule/learners/risky_study.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io/problem_file.py
      - lib/thumbrule/planning/io/saving.py
      - lib/thumbrule/planning/io/schema.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/risky
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/studies
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/risky_posterior/benchmarks.npz
      - data/results/risky_strategies/weights.csv
    params:
      - seed
      - default.simulated_cohorts
    outs:
      - data/results/simulated_cohorts:
          cache: false
  neural_posterior:
    cmd: python -m thumbrule.workflow run neural_posterior default
    deps:
      - notebooks/18_neural_posterior.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/learners/neural/arena.py
      - lib/thumbrule/learners/neural/networks.py
      - lib/thumbrule/learners/neural/posterior.py
      - lib/thumbrule/learners/neural/recipes.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/planning/benchmarks.py
      - lib/thumbrule/planning/graph.py
      - lib/thumbrule/planning/io/problem_file.py
      - lib/thumbrule/planning/io/schema.py
      - lib/thumbrule/planning/model.py
      - lib/thumbrule/planning/problem.py
      - lib/thumbrule/planning/words.py
      - lib/thumbrule/planning/worlds.py
      - lib/thumbrule/report/networks.py
      - lib/thumbrule/showing.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
    params:
      - seed
      - default.neural_posterior
    outs:
      - data/results/neural_posterior:
          cache: false
  neural_training:
    cmd: python -m thumbrule.workflow run neural_training default
    deps:
      - notebooks/19_neural_training.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/bmps
      - lib/thumbrule/learners/fitted_values.py
      - lib/thumbrule/learners/methods.py
      - lib/thumbrule/learners/neural
      - lib/thumbrule/learners/planning_study.py
      - lib/thumbrule/learners/risky.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io/problem_file.py
      - lib/thumbrule/planning/io/saving.py
      - lib/thumbrule/planning/io/schema.py
      - lib/thumbrule/planning/voc
      - lib/thumbrule/report/networks.py
      - lib/thumbrule/risky
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/risky_posterior/benchmarks.npz
    params:
      - seed
      - default.neural_training
    outs:
      - data/results/neural_training:
          cache: false
  neural_scores:
    cmd: python -m thumbrule.workflow run neural_scores default
    deps:
      - notebooks/20_neural_scores.ipynb
      - lib/thumbrule/aids
      - lib/thumbrule/aids/engine
      - lib/thumbrule/aids/induction
      - lib/thumbrule/aids/search
      - lib/thumbrule/aids/wording/phrases.py
      - lib/thumbrule/aids/wording/translation.py
      - lib/thumbrule/aids/wording/vocabulary.py
      - lib/thumbrule/api.py
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/bmps
      - lib/thumbrule/learners/fitted_values.py
      - lib/thumbrule/learners/methods.py
      - lib/thumbrule/learners/neural
      - lib/thumbrule/learners/planning_study.py
      - lib/thumbrule/learners/risky.py
      - lib/thumbrule/learners/risky_study.py
      - lib/thumbrule/learnt.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning
      - lib/thumbrule/planning/exact
      - lib/thumbrule/planning/io
      - lib/thumbrule/planning/voc
      - lib/thumbrule/report/boards.py
      - lib/thumbrule/report/episodes.py
      - lib/thumbrule/report/marks.py
      - lib/thumbrule/report/planning_scores.py
      - lib/thumbrule/report/projected_tests.py
      - lib/thumbrule/report/risky_scores.py
      - lib/thumbrule/risky
      - lib/thumbrule/showing.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/strategy.py
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/neural_training/flight_drqn.strategy
      - data/results/neural_training/planning.csv
      - data/results/neural_training/risky.csv
      - data/results/neural_training/risky_drqn.strategy
      - data/results/neural_training/web_drqn.strategy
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
  report:
    cmd: python -m thumbrule.workflow run report default
    deps:
      - notebooks/21_report.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/claims.py
      - lib/thumbrule/report/notebook_pages.py
      - lib/thumbrule/report/page.py
      - lib/thumbrule/report/report.html.j2
      - lib/thumbrule/style.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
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
      - data/results/neural_scores
    outs:
      - data/results/report:
          cache: false
      - data/results/scores.csv:
          cache: false
      - data/results/claims.csv:
          cache: false
      - data/results/report.html:
          cache: false
      - figures:
          cache: false
          persist: true
