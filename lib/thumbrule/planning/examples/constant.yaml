# The 3-1-2 tree in which every step matters alike.
name: Constant variance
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
  any: {values: [-10, -5, 5, 10]}
description:
  A1: any
  A2: any
  A3: any
  A4: any
  B1: any
  B2: any
  B3: any
  B4: any
  C1: any
  C2: any
  C3: any
  C4: any
words:
  verb: click
  item: node
  sets:
    first node: {nodes: [A1, B1, C1]}
    middle node: {nodes: [A2, B2, C2]}
    outermost node: {nodes: [A3, A4, B3, B4, C3, C4]}
