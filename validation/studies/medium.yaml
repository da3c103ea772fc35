title: Medium
description: >
  Only sphere and planes:sweep=uv draw a distance. The other sheets are the same in any fog, which
  changes their weights alone. Albedo scales every weight alike, so it leaves relative variance be.
scene:
  camera: {position: [0, -0.6, 3], look_at: [0, 0, 0], fov: 16, resolution: [24, 18]}
  medium: {sigma_s: 0.5, sigma_a: 0, g: 0, bounds: {min: [-1, -1, -1], max: [1, 1.1, 1]}}
  lights: [{type: quad, corner: [-0.4, 1, -0.4], u: [0.8, 0, 0], v: [0, 0, 0.8], radiance: 20}]
transport: L V E
gates:
  - gate: expect
    name: extinction-swept
    film: &swept
      - &cone {integrator: cone, passes: 4096}
      - &disk {integrator: disk, passes: 4096}
      - &ut {integrator: "planes:sweep=ut", passes: 4096}
    vary: &extinction {medium.sigma_s: [0.03, 0.125, 0.5, 2, 8]}
    figure: work
    statistic: spread
    equals: 1
  - gate: expect
    name: extinction-drawn
    film:
      - &sphere {integrator: sphere, passes: 4096}
      - &uv {integrator: "planes:sweep=uv", passes: 4096}
    vary: *extinction
    figure: work
    statistic: spread
    min: 1.01
  # Transmittance makes every member's weights uneven in thick fog.
  - gate: expect
    name: extinction
    film: &all [*cone, *disk, *ut, *sphere, *uv]
    vary: *extinction
    figure: variance.relative_variance
    statistic: exponent
    min: 0
  - gate: expect
    name: albedo
    film: *all
    vary: {medium.sigma_s: [0.05, 0.25, 0.5], medium.sigma_a: [0.45, 0.25, 0]}
    x: {albedo: [0.1, 0.5, 1]}
    figure: variance.relative_variance
    statistic: spread
    max: 1.001
  # No member draws by the phase function, so g leaves the sheets alone and changes their weights.
  - {gate: expect, name: anisotropy-work, film: *all, vary: &g {medium.g: [-0.8, -0.4, 0, 0.4, 0.8]}, figure: work, statistic: spread, equals: 1}
  - {gate: expect, name: anisotropy, film: *all, vary: *g, figure: variance.relative_variance, statistic: spread, min: 1.001}
