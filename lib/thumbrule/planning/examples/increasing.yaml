# Becker et al.'s 3-1-2 tree in which the far future matters most.
name: Increasing variance
click_cost: 1
start: start
edges:
  start: [A1, B1, C1]
  A1: [A2]
  A2: [A3, A4]
  B1: [B2]
  B2: [B3, B4]
  C1: [C2]
  C2: [C3, C4]
distributions:
  low: {values: [-4, -2, 2, 4]}
  medium: {values: [-8, -4, 4, 8]}
  high: {values: [-48, -24, 24, 48]}
description:
  A1: low
  A2: medium
  A3: high
  A4: high
  B1: low
  B2: medium
  B3: high
  B4: high
  C1: low
  C2: medium
  C3: high
  C4: high
words:
  verb: click
  item: node
  sets:
    first node: {nodes: [A1, B1, C1]}
    middle node: {nodes: [A2, B2, C2]}
    outermost node: {nodes: [A3, A4, B3, B4, C3, C4]}
