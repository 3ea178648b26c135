# A problem to copy. Where should next summer's field season go? Each stage of a plan adds to or
# takes from what the season yields, and a scouting report on one stage costs 2.
name: Planning a field season
click_cost: 2
start: lab
edges:
  lab: [coast, highlands, delta]
  coast: [reef survey, dune survey]
  highlands: [lake cores, ice cores]
  delta: [bird counts]
distributions:
  routine: {values: [-4, 0, 4]}
  gamble: {values: [-40, -10, 50], probabilities: [0.3, 0.4, 0.3]}
# What a colleague told you.
description:
  coast: routine
  highlands: routine
  delta: routine
  reef survey: gamble
  dune survey: gamble
  lake cores: routine
  ice cores: routine
  bird counts: routine
# How far to trust them: people often play down a gamble, and seldom invent one.
bias:
  groups: [[reef survey, dune survey], [lake cores, ice cores], [bird counts]]
  prior: {routine: 0.5, gamble: 0.5}
  confusion:
    routine: {routine: 0.85, gamble: 0.15}
    gamble: {routine: 0.45, gamble: 0.55}
words:
  verb: scout
  item: stage
  value: yield
  route: plan
