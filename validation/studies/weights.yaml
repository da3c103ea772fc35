title: Flat against balance weights
description: >
  p1 = (k + 1) x^k integrates 1 over [0, 1]. With a uniform partner, balance weights are at most 2.
  Flat ones have the tail index (k + 1) / k, so their variance is infinite from k = 1. With itself
  for a partner, both have that index.
gates:
  - {gate: mis-weights, name: weights}
  - {gate: expect, name: balance-is-bounded, figure: weights.balance_with_uniform_max, max: 2}
  - {gate: expect, name: balance-is-right, figure: weights.balance_with_uniform_mean, equals: 1, tolerance: 0.01}
  - {gate: expect, name: flat, figure: weights.flat_with_uniform_index, over: {figure: weights.predicted_index}, equals: 1, tolerance: 0.12}
  - {gate: expect, name: flat-alone, figure: weights.flat_with_itself_index, over: {figure: weights.predicted_index}, equals: 1, tolerance: 0.12}
  - {gate: expect, name: balance-alone, figure: weights.balance_with_itself_index, over: {figure: weights.predicted_index}, equals: 1, tolerance: 0.12}
sweep:
  gates.0.k: [0.25, 0.5, 1, 2, 4]
