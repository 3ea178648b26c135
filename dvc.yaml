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
      - lib/thumbrule/report/style.py
      - lib/thumbrule/studies/aid_formats.py
      - lib/thumbrule/studies/becker_claims.py
      - lib/thumbrule/studies/becker_data.py
      - lib/thumbrule/studies/cells.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/exclusions.py
      - lib/thumbrule/studies/inference.py
      - lib/thumbrule/studies/measures.py
      - lib/thumbrule/studies/mixed.py
      - lib/thumbrule/studies/sample.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/studies/tables.py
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
      - lib/thumbrule/report/style.py
      - lib/thumbrule/studies/aid_transfer.py
      - lib/thumbrule/studies/becker_claims.py
      - lib/thumbrule/studies/becker_data.py
      - lib/thumbrule/studies/cells.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/exclusions.py
      - lib/thumbrule/studies/inference.py
      - lib/thumbrule/studies/measures.py
      - lib/thumbrule/studies/mixed.py
      - lib/thumbrule/studies/sample.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/studies/tables.py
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
      - lib/thumbrule/report/style.py
      - lib/thumbrule/risky/bias.py
      - lib/thumbrule/risky/readers.py
      - lib/thumbrule/risky/task.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/studies/cells.py
      - lib/thumbrule/studies/descriptions.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/exclusions.py
      - lib/thumbrule/studies/flight.py
      - lib/thumbrule/studies/inference.py
      - lib/thumbrule/studies/measures.py
      - lib/thumbrule/studies/mehta_claims.py
      - lib/thumbrule/studies/sample.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/studies/tables.py
      - lib/thumbrule/studies/trials.py
      - lib/thumbrule/studies/tutoring.py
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
      - lib/thumbrule/report/style.py
      - lib/thumbrule/studies/cells.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/exclusions.py
      - lib/thumbrule/studies/flight.py
      - lib/thumbrule/studies/inference.py
      - lib/thumbrule/studies/measures.py
      - lib/thumbrule/studies/mehta_claims.py
      - lib/thumbrule/studies/mehta_data.py
      - lib/thumbrule/studies/psiturk.py
      - lib/thumbrule/studies/sample.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/studies/tables.py
      - lib/thumbrule/studies/tutoring.py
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
      - lib/thumbrule/report/style.py
      - lib/thumbrule/studies/cells.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/exclusions.py
      - lib/thumbrule/studies/flight.py
      - lib/thumbrule/studies/inference.py
      - lib/thumbrule/studies/measures.py
      - lib/thumbrule/studies/mehta_claims.py
      - lib/thumbrule/studies/mehta_data.py
      - lib/thumbrule/studies/psiturk.py
      - lib/thumbrule/studies/sample.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/studies/tables.py
      - lib/thumbrule/studies/tutoring.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
      - data/results/participant_data/manifest.json
    params:
      - seed
    outs:
      - data/results/risky_tutor:
          cache: false
  planning_benchmarks:
    cmd: python -m thumbrule.workflow run planning_benchmarks default
    deps:
      - notebooks/07_planning_benchmarks.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/planning/beliefs.py
      - lib/thumbrule/planning/benchmarks.py
      - lib/thumbrule/planning/display.py
      - lib/thumbrule/planning/examples
      - lib/thumbrule/planning/graph.py
      - lib/thumbrule/planning/layout.py
      - lib/thumbrule/planning/policy.py
      - lib/thumbrule/planning/problem.py
      - lib/thumbrule/planning/problem_file.py
      - lib/thumbrule/planning/routes.py
      - lib/thumbrule/planning/saving.py
      - lib/thumbrule/planning/schema.py
      - lib/thumbrule/planning/simulation.py
      - lib/thumbrule/planning/words.py
      - lib/thumbrule/planning/worlds.py
      - lib/thumbrule/report/boards.py
      - lib/thumbrule/report/planning_scores.py
      - lib/thumbrule/report/style.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
      - lib/thumbrule/workflow/layout.py
      - lib/thumbrule/workflow/settings.py
      - lib/thumbrule/workflow/stage.py
    outs:
      - data/results/planning_benchmarks:
          cache: false
  planning_scores:
    cmd: python -m thumbrule.workflow run planning_scores default
    deps:
      - notebooks/08_planning_scores.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/planning_bmps.py
      - lib/thumbrule/learners/planning_study.py
      - lib/thumbrule/learners/weights.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning/beliefs.py
      - lib/thumbrule/planning/benchmarks.py
      - lib/thumbrule/planning/bounds.py
      - lib/thumbrule/planning/convolution.py
      - lib/thumbrule/planning/display.py
      - lib/thumbrule/planning/distinct.py
      - lib/thumbrule/planning/exact.py
      - lib/thumbrule/planning/examples
      - lib/thumbrule/planning/features.py
      - lib/thumbrule/planning/formula.py
      - lib/thumbrule/planning/graph.py
      - lib/thumbrule/planning/layout.py
      - lib/thumbrule/planning/policy.py
      - lib/thumbrule/planning/problem.py
      - lib/thumbrule/planning/problem_file.py
      - lib/thumbrule/planning/reduction.py
      - lib/thumbrule/planning/routes.py
      - lib/thumbrule/planning/sampling.py
      - lib/thumbrule/planning/saving.py
      - lib/thumbrule/planning/schema.py
      - lib/thumbrule/planning/scoring.py
      - lib/thumbrule/planning/search.py
      - lib/thumbrule/planning/simulation.py
      - lib/thumbrule/planning/symmetry.py
      - lib/thumbrule/planning/words.py
      - lib/thumbrule/planning/worlds.py
      - lib/thumbrule/report/planning_scores.py
      - lib/thumbrule/report/style.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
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
      - notebooks/09_planning_episodes.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/jit.py
      - lib/thumbrule/learners/planning_bmps.py
      - lib/thumbrule/learners/planning_study.py
      - lib/thumbrule/learners/weights.py
      - lib/thumbrule/parallel.py
      - lib/thumbrule/planning/beliefs.py
      - lib/thumbrule/planning/benchmarks.py
      - lib/thumbrule/planning/bounds.py
      - lib/thumbrule/planning/convolution.py
      - lib/thumbrule/planning/display.py
      - lib/thumbrule/planning/distinct.py
      - lib/thumbrule/planning/exact.py
      - lib/thumbrule/planning/examples
      - lib/thumbrule/planning/features.py
      - lib/thumbrule/planning/formula.py
      - lib/thumbrule/planning/graph.py
      - lib/thumbrule/planning/layout.py
      - lib/thumbrule/planning/policy.py
      - lib/thumbrule/planning/problem.py
      - lib/thumbrule/planning/problem_file.py
      - lib/thumbrule/planning/reduction.py
      - lib/thumbrule/planning/routes.py
      - lib/thumbrule/planning/sampling.py
      - lib/thumbrule/planning/saving.py
      - lib/thumbrule/planning/schema.py
      - lib/thumbrule/planning/scoring.py
      - lib/thumbrule/planning/search.py
      - lib/thumbrule/planning/simulation.py
      - lib/thumbrule/planning/symmetry.py
      - lib/thumbrule/planning/words.py
      - lib/thumbrule/planning/worlds.py
      - lib/thumbrule/report/boards.py
      - lib/thumbrule/report/episodes.py
      - lib/thumbrule/report/style.py
      - lib/thumbrule/sources.py
      - lib/thumbrule/storage.py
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
  own_study:
    cmd: python -m thumbrule.workflow run own_study default
    deps:
      - notebooks/19_own_study.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/participants.py
      - lib/thumbrule/report/style.py
      - lib/thumbrule/studies/cells.py
      - lib/thumbrule/studies/download.py
      - lib/thumbrule/studies/exclusions.py
      - lib/thumbrule/studies/flight.py
      - lib/thumbrule/studies/inference.py
      - lib/thumbrule/studies/measures.py
      - lib/thumbrule/studies/mixed.py
      - lib/thumbrule/studies/own.py
      - lib/thumbrule/studies/sample.py
      - lib/thumbrule/studies/sources.csv
      - lib/thumbrule/studies/tables.py
      - lib/thumbrule/studies/trials.py
      - lib/thumbrule/studies/tutoring.py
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
  report:
    cmd: python -m thumbrule.workflow run report default
    deps:
      - notebooks/20_report.ipynb
      - lib/thumbrule/errors.py
      - lib/thumbrule/files.py
      - lib/thumbrule/report/claims.py
      - lib/thumbrule/report/notebook_pages.py
      - lib/thumbrule/report/page.py
      - lib/thumbrule/report/report.html.j2
      - lib/thumbrule/report/style.py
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
      - data/results/planning_benchmarks
      - data/results/planning_scores
      - data/results/planning_episodes
      - data/results/own_study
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
