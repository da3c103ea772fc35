title: The alpha and beta tail test
description: >
  A weight grows as eps^-alpha where the density falls as eps^beta. The mean is finite if
  beta - alpha > -1, and the variance if beta - 2 alpha > -1. A fold has alpha = 1/2 and beta = 0.
gates:
  - {gate: tail-test, name: tail}
  - {gate: expect, name: index, figure: tail.index, over: {figure: tail.predicted_index}, equals: 1, tolerance: 0.1}
  - {gate: expect, name: mean, figure: tail.mean_growth, over: {figure: tail.predicted_mean_growth}, equals: 1, tolerance: 1e-9}
  - {gate: expect, name: variance, figure: tail.square_growth, over: {figure: tail.predicted_square_growth}, equals: 1, tolerance: 1e-9}
sweep:
  gates.0.alpha: [0.25, 0.5, 1, 1.5]
  gates.0.beta: [0, 0.5, 1, 2]
