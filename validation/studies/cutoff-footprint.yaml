title: Cutoff footprint
description: >
  A cutoff c discards the rim of a shell, which is the share c^2 of its disc. Every pixel that is
  still lit has the bytes that it had, and none gains.
scene:
  camera: {type: orthographic, position: [0, 0, 50], look_at: [0, 0, 0], fov: 6, resolution: [256, 256]}
  medium: {sigma_s: 1, sigma_a: 0, g: 0, bounds: {min: [-3, -3, -3], max: [3, 3, 3]}}
  lights: [{type: point, position: [0, 0, 0], intensity: 60}]
transport: L V E
replicas: 1
films:
  whole: {integrator: "sphere:sheets=1,folds=pointwise", passes: 1}
  cut: {integrator: "sphere:sheets=1,folds=pointwise,cutoff=0.5", passes: 1}
  cones: {integrator: "cone:sheets=16", passes: 1}
  cones-cut: {integrator: "cone:sheets=16,cutoff=0.05", passes: 1}
gates:
  - gate: expect
    name: footprint
    film: &cut {integrator: "sphere:sheets=1,folds=pointwise", passes: 1}
    against: whole
    over: {film: whole, figure: stats.non_zero_fraction}
    vary: &cutoffs {integrator.cutoff: [0.2, 0.3, 0.5, 0.7, 0.9]}
    figure: diff.footprint_fraction
    equals: [0.04, 0.09, 0.25, 0.49, 0.81]
    tolerance: 0.15
  - {gate: expect, name: untouched, film: *cut, against: whole, over: {figure: stats.non_zero_fraction}, vary: *cutoffs, figure: diff.unchanged_lit_fraction, equals: 1}
  - {gate: expect, name: no-gains, film: cones-cut, against: cones, figure: diff.gains, equals: 0}
  - {gate: expect, name: some-pixels, film: cones-cut, against: cones, figure: diff.footprint_fraction, min: 0.001, max: 0.5}
