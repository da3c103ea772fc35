title: The crossed-sheet fault
description: >
  Dividing by the sheets that crossed makes a film too bright by 1 / P(cross), and more passes do
  not move it. This needs the build target `faults`, and build/faults on COAREA_PLUGIN_PATH.
# The rays run along the cones' axis, 1 from the light, in fog from -h to h. Polar angles are
# uniform, so P(cross) = 2 atan(h) / pi.
scene:
  camera: {type: orthographic, position: [1, 5, 0], look_at: [1, 0, 0], up: [0, 0, 1], fov: 0.1, resolution: [2, 2]}
  medium: {sigma_s: 0.2, sigma_a: 0, g: 0, bounds: {min: [-2, -0.57735, -2], max: [2, 0.57735, 2]}}
  lights: [{type: point, position: [0, 0, 0], intensity: 1}]
transport: L V E
gates:
  - gate: expect
    name: brightness
    film: &faulty {integrator: "faulty-cone:fault=crossed-sheets", passes: 1024}
    over: &truth {film: {integrator: nee, passes: 1024}}
    vary: &depths
      medium.bounds.min.1: [-1, -0.57735, -0.32492, -0.22824]
      medium.bounds.max.1: [1, 0.57735, 0.32492, 0.22824]
    x: &odds {1 / P(cross): [2, 3, 5, 7]}
    figure: stats.mean
    equals: [2, 3, 5, 7]
    tolerance: 0.02
  - gate: expect
    name: control
    film: {integrator: "faulty-cone:fault=none", passes: 1024}
    over: *truth
    vary: *depths
    x: *odds
    figure: stats.mean
    equals: 1
    tolerance: 0.02
  - {gate: expect, name: stable, film: *faulty, over: *truth, vary: {passes: [64, 128, 256, 512, 1024]}, figure: stats.mean, statistic: spread, max: 1.02}
