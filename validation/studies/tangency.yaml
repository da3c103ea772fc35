title: Tangency
description: >
  A ray passes the centre of a shell of radius t at the offset delta. J = t sqrt(t^2 - delta^2), so
  the weight grows as the inverse square root of the gap. The cutoff discards the orange arcs.
gates:
  - {gate: tangency, name: shell}
  - {gate: expect, name: closed-form, figure: shell.largest_error, max: 1e-6}
  - {gate: expect, name: square-root, figure: shell.exponent, equals: -0.5, tolerance: 0.001}
  - {gate: expect, name: head-on, figure: shell.head_on_over_t2, equals: 1, tolerance: 1e-6}
sweep:
  gates.0.radius: [1, 1.25, 1.5]
  gates.0.offset: [0, 0.5, 0.9, 0.99, 1.24]
  gates.0.cutoff: [0, 0.2, 0.5]
