# Skill and teamwork can't be seen. Cheap and dear signals show them, with noise.
name: Hiring
options: [Ana, Ben, Chloe, Dev, Eli]
attributes:
  skill: {distribution: rating, weight: 4, click_cost: never}
  teamwork: {distribution: rating, weight: 3, click_cost: never}
  experience: {distribution: rating, weight: 2, click_cost: 0.1}
signals:
  CV: {about: skill, noise: rough, click_cost: 0.1}
  work sample: {about: skill, noise: slight, click_cost: 1}
  interview: {about: teamwork, noise: slight, click_cost: 0.5}
distributions:
  rating: {values: [1, 2, 3, 4, 5], probabilities: [0.1, 0.2, 0.4, 0.2, 0.1]}
  rough: {values: [-2, -1, 0, 1, 2]}
  slight: {values: [-1, 0, 1], probabilities: [0.15, 0.7, 0.15]}
words: {verb: rate, value: rating, route: candidate}
