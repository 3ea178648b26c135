# Becker et al.'s Road Trip, on the graph of their map that starts in Wolfville; the other names are
# ours. One airport hotel costs only $20, and it may be any of the three. Costs are negative, so a
# score here is the task's score less its $500 budget, with no floor.
name: Road Trip
click_cost: 10
start: Wolfville
edges:
  Wolfville: [Ashby]
  Ashby: [Birch, Crane]
  Birch: [Dunn, Elm]
  Crane: [Elm, Fenn]
  Dunn: [Northport]
  Elm: [Gale]
  Fenn: [Eastport, Southport]
  Gale: [Northport, Eastport]
distributions:
  town: {values: [-30, -35, -40, -45]}
  dear: {values: [-260, -290, -320, -350, -380]}
  cheap: {values: [-20]}
description:
  Ashby: town
  Birch: town
  Crane: town
  Dunn: town
  Elm: town
  Fenn: town
  Gale: town
  Northport: dear
  Eastport: dear
  Southport: dear
worlds:
  - {probability: 1/3, nodes: {Northport: cheap}}
  - {probability: 1/3, nodes: {Eastport: cheap}}
  - {probability: 1/3, nodes: {Southport: cheap}}
new_world_each_round: true
words:
  story: >-
    You are driving from Wolfville to an airport, and stay one night in each town on the way and one
    at the airport. Airport hotels are expensive, but on every trip one of the three costs only $20.
  verb: look up
  item: hotel
  value: price
  unit: ${}
  sets:
    airport hotel: {nodes: [Northport, Eastport, Southport]}
