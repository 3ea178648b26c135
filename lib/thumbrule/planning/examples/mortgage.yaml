# Becker et al.'s Mortgage task: three plans, three periods, three free looks.
# One plan's rate rises (0.5, 1.5, 2.5%), one's stays at 1%, and one's falls; any order is as likely.
# Each normal rate (SD 0.2, or 0.1 if flat) becomes three points with its mean and variance, and is
# multiplied by its period's length: 1, 5 and 25 years. That is the interest on $100k, in thousands.
# Costs are negative.
name: Mortgage
click_cost: 0
max_clicks: 3
start: bank
edges:
  bank: [A first year, B first year, C first year]
  A first year: [A middle years]
  A middle years: [A last years]
  B first year: [B middle years]
  B middle years: [B last years]
  C first year: [C middle years]
  C middle years: [C last years]
distributions:
  rising 1: {values: [-0.15, -0.5, -0.85], probabilities: [1/6, 2/3, 1/6]}
  rising 2: {values: [-5.75, -7.5, -9.25], probabilities: [1/6, 2/3, 1/6]}
  rising 3: {values: [-53.75, -62.5, -71.25], probabilities: [1/6, 2/3, 1/6]}
  flat 1: {values: [-0.83, -1, -1.17], probabilities: [1/6, 2/3, 1/6]}
  flat 2: {values: [-4.15, -5, -5.85], probabilities: [1/6, 2/3, 1/6]}
  flat 3: {values: [-20.75, -25, -29.25], probabilities: [1/6, 2/3, 1/6]}
  falling 1: {values: [-2.15, -2.5, -2.85], probabilities: [1/6, 2/3, 1/6]}
  falling 2: {values: [-5.75, -7.5, -9.25], probabilities: [1/6, 2/3, 1/6]}
  falling 3: {values: [-3.75, -12.5, -21.25], probabilities: [1/6, 2/3, 1/6]}
description:
  A first year: rising 1
  A middle years: rising 2
  A last years: rising 3
  B first year: flat 1
  B middle years: flat 2
  B last years: flat 3
  C first year: falling 1
  C middle years: falling 2
  C last years: falling 3
worlds:
  - probability: 1/6
  - probability: 1/6
    nodes: {B first year: falling 1, B middle years: falling 2, B last years: falling 3,
            C first year: flat 1, C middle years: flat 2, C last years: flat 3}
  - probability: 1/6
    nodes: {A first year: flat 1, A middle years: flat 2, A last years: flat 3,
            B first year: rising 1, B middle years: rising 2, B last years: rising 3}
  - probability: 1/6
    nodes: {A first year: flat 1, A middle years: flat 2, A last years: flat 3,
            B first year: falling 1, B middle years: falling 2, B last years: falling 3,
            C first year: rising 1, C middle years: rising 2, C last years: rising 3}
  - probability: 1/6
    nodes: {A first year: falling 1, A middle years: falling 2, A last years: falling 3,
            B first year: rising 1, B middle years: rising 2, B last years: rising 3,
            C first year: flat 1, C middle years: flat 2, C last years: flat 3}
  - probability: 1/6
    nodes: {A first year: falling 1, A middle years: falling 2, A last years: falling 3,
            C first year: rising 1, C middle years: rising 2, C last years: rising 3}
new_world_each_round: true
words:
  story: >-
    You are borrowing $100k to buy a home, and the bank offers plans A, B and C. Each charges
    interest in three periods: the first year, 5 middle years and the 25 last years. One plan's rate
    rises over time, one's stays level, and one's falls.
  verb: check
  item: period
  value: interest charge
  route: plan
  unit: ${}k
