title: Six seeds
description: >
  Pointwise folds have infinite variance. Between seeds, coverage and the top 1% share reproduce,
  and the measured variance does not. With integrated folds it does.
scene: ../../scenes/caustic-point.yaml
set: {camera.resolution: [256, 192]}
replicas: 4
gates:
  - gate: expect
    name: coverage
    film: &pointwise {integrator: "hourglass:folds=pointwise", passes: 128}
    vary: &seeds {seed: [1, 2, 3, 4, 5, 6]}
    figure: variance.coverage
    statistic: spread
    max: 1.05
  # Without the reflected light, the outermost sheet sets the coverage. It misses the 5% above, so
  # this limit is from measurement.
  - gate: expect
    name: partial-coverage
    film: {integrator: "hourglass:folds=pointwise", passes: 128, transport: L T T V E}
    vary: *seeds
    figure: variance.coverage
    statistic: spread
    max: 1.1
  - {gate: expect, name: top-share, film: *pointwise, vary: *seeds, figure: variance.pixels.top_share, statistic: spread, max: 1.1}
  - {gate: expect, name: variance, film: *pointwise, vary: *seeds, figure: variance.pooled_relative_variance, statistic: spread, min: 1.5}
  - {gate: expect, name: integrated, film: {integrator: hourglass, passes: 128}, vary: *seeds, figure: variance.pooled_relative_variance, statistic: spread, max: 1.5}
