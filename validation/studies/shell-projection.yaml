title: Shell projection
description: >
  Shells of unit power project to I = 1 / (2 pi t sqrt(t^2 - rho^2)). Correlated pixels share their
  shells and show rings; independent ones show noise. Both have the energy 1 - cutoff.
gates:
  - {gate: shell-projection, name: shells}
  - {gate: expect, name: retained, figure: shells.correlated_energy, over: {figure: shells.one_less_cutoff}, equals: 1, tolerance: 0.02}
  - {gate: expect, name: equal-means, figure: shells.independent_energy, over: {figure: shells.correlated_energy}, equals: 1, tolerance: 0.02}
  - {gate: expect, name: profile, figure: shells.profile_error, max: 0.02}
sweep:
  gates.0.samples: [1, 4, 16, 256]
  gates.0.spread: [0, 0.25, 0.5]
  gates.0.cutoff: [0, 0.2, 0.5]
  gates.0.exposure: [-2, -1, 0]
