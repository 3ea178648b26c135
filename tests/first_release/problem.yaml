name: Two stalls
click_cost: 0.5
start: home
edges:
  home: [north, south]
  north: [well]
  south: [well]
distributions:
  calm: {values: [-1, 1]}
  wild: {values: [-12, 0, 9], probabilities: [0.25, 0.25, 0.5]}
description: {north: wild, south: calm, well: calm}
worlds:
  - {probability: 0.7, nodes: {}}
  - {probability: 0.3, nodes: {north: calm, south: wild}}
