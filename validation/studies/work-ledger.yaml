title: Work ledger
description: >
  Q queries gather N round supports. Retained, N are built; otherwise N Q. Retention changes neither
  the candidates, which a bounding box lets through (blue), nor the pi / 4 of them that hit (orange).
gates:
  - {gate: work-ledger, name: ledger}
  - {gate: expect, name: retained, figure: ledger.retained_built, over: {figure: ledger.n}, equals: 1}
  - {gate: expect, name: not-retained, figure: ledger.fresh_built, over: {figure: ledger.n_q}, equals: 1}
  - {gate: expect, name: same-candidates, figure: ledger.retained_candidates, over: {figure: ledger.fresh_candidates}, equals: 1, tolerance: 0.15}
  - {gate: expect, name: hit-rate, figure: ledger.fresh_hits, over: {figure: ledger.fresh_candidates}, equals: 0.7854, tolerance: 0.1}
sweep:
  gates.0.supports: [8, 32, 128]
  gates.0.size: [0.06, 0.12, 0.24]
  gates.0.grid: [64, 96, 128]
