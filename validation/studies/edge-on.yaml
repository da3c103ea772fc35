title: Edge-on plane
description: >
  The camera turns about a small box of fog, until it sees the planes of sweep=uv at the angle
  gamma. They are crossed with a probability in proportion to sin(gamma), and weigh 1 / sin(gamma),
  so relative variance grows as 1 / sin(gamma).
scene:
  camera: {type: orthographic, position: [0, 0, 1.25], look_at: [0, 0, 0], fov: 12, resolution: [12, 12]}
  medium: {sigma_s: 1, sigma_a: 0, g: 0, bounds: {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5]}}
  lights: [{type: quad, corner: [-2, 0.55, -2], u: [4, 0, 0], v: [0, 0, 4], radiance: 1}]
transport: L V E
gates:
  - gate: expect
    name: illumination
    film: {integrator: nee, passes: 256}
    vary: &turn
      camera.position: [[0, 0.0218, 1.2498], [0, 0.0436, 1.2492], [0, 0.0872, 1.2470], [0, 0.1740, 1.2378], [0, 0.3445, 1.2016]]
    x: &sine {sin(gamma): [0.0175, 0.0349, 0.0698, 0.1392, 0.2756]}
    figure: stats.mean
    statistic: spread
    max: 1.1
  # One pass in each replica is plain Monte Carlo, to which the law applies.
  - gate: expect
    name: variance
    film: {integrator: "planes:sweep=uv,mode=independent", passes: 2048, replicas: 2048}
    vary: *turn
    x: *sine
    figure: variance.pooled_relative_variance
    statistic: exponent
    min: -1.2
    max: -0.8
  # Stratified distances make the number of crossings steadier, the more so the more there are.
  - gate: expect
    name: stratified
    film: {integrator: "planes:sweep=uv,mode=independent", passes: 2048, replicas: 4}
    vary: *turn
    x: *sine
    figure: variance.pooled_relative_variance
    statistic: exponent
    min: -2
    max: -0.8
