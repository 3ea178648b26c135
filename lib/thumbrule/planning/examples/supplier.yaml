# Yearly costs, as positive amounts with a weight of -1. Each estimate is a low, typical and high.
name: Choosing a supplier
options: [Acme, Bolt, Cato, Dyna]
attributes:
  price:
    weight: -1
    click_cost: 2
    distribution:
      Acme: {low: 90, typical: 100, high: 115}
      Bolt: {low: 70, typical: 90, high: 130}
      Cato: {low: 100, typical: 110, high: 118}
      Dyna: {low: 70, typical: 95, high: 150}
  shipping: {weight: -1, click_cost: 1, distribution: {low: 9, typical: 12, high: 20}}
  defects: {weight: -1, click_cost: 3, distribution: {values: [0, 5, 30], probabilities: [.5, .4, .1]}}
doubts:
  - {about: defects, may_be: missing a bad outcome, chance: 50%, outcome: 200, rate: 10%}
  - {about: Dyna price, may_be: too hopeful}
words: {verb: ask for, route: supplier, unit: "€{}k"}
