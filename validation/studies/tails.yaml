title: Tails
description: >
  Pointwise folds have the tail index 2, and most of their short runs read low. Mixtures and
  integrated folds are far lighter.
scene:  # the light is out of view, so that only folds can make a weight large
  camera: {position: [0, 0, 5], look_at: [0, 0, 0], fov: 14, resolution: [32, 32]}
  medium: {sigma_s: 0.2, sigma_a: 0, g: 0}
  materials: {glass: {type: dielectric, ior: 1.5}}
  lights: [{type: quad, corner: [-0.2, 2, -0.2], u: [0.4, 0, 0], v: [0, 0, 0.4], radiance: 100}]
transport: L V E
replicas: 1024
films:
  # Independent, so that the 256 largest weights are too: an index of 2 is then known to 0.13.
  cone: {integrator: "cone:folds=pointwise,mode=independent", passes: 512, replicas: 32}
  sphere: {integrator: "sphere:folds=pointwise,mode=independent", passes: 512, replicas: 32}
  hourglass:
    integrator: "hourglass:folds=pointwise,mode=independent"
    passes: 512
    replicas: 32
    transport: L T T V E
    set: &ball {shapes: [{type: sphere, center: [0, 0.9, 0], radius: 0.25, material: glass}]}
  cone-integrated: {integrator: cone, passes: 16384}
  sphere-integrated: {integrator: sphere, passes: 16384}
  hourglass-integrated: {integrator: hourglass, passes: 16384, transport: L T T V E, set: *ball}
  trio: {integrator: {type: mixture, members: [cone, sphere, disk], folds: pointwise}, passes: 16384}
  six: {integrator: {type: mixture, folds: pointwise}, passes: 16384}
gates:
  - {gate: expect, name: pointwise, film: [cone, sphere, hourglass], figure: variance.weights.hill_index, min: 1.6, max: 2.5}
  - {gate: expect, name: integrated, film: [cone-integrated, sphere-integrated, hourglass-integrated], figure: variance.weights.hill_index, min: 4}
  - {gate: expect, name: mixtures, film: [trio, six], figure: variance.weights.hill_index, min: 4}
  # One pixel, and 1,024 runs of each length: chance moves a share by 0.016. In shorter runs the
  # number of crossings can matter more than the fold.
  - gate: expect
    name: skew
    film:
      - {integrator: "cone:folds=pointwise", replicas: 1024, set: &pixel {camera.resolution: [1, 1], camera.fov: 1}}
      - {integrator: "sphere:folds=pointwise", replicas: 1024, set: *pixel}
      - integrator: "hourglass:folds=pointwise"
        replicas: 1024
        transport: L T T V E
        set: {camera.resolution: [1, 1], camera.fov: 1, shapes: [{type: sphere, center: [0, 0.9, 0], radius: 0.25, material: glass}]}
    vary: {passes: [16384, 65536, 262144]}
    x: {sheets in a run: [16, 64, 256]}
    figure: variance.replicas_below_mean
    min: 0.53
