title: Light size
description: >
  Relative variance times counted work, as a square light grows from 2 to 77 degrees. Do planes
  overtake the direction trio, or the entry-seeded hourglass the light-seeded? Below 1 they have.
scene:  # the angle is that of the light's side, from the origin
  camera: {position: [0, -0.7, 4], look_at: [0, -0.7, 0], fov: 20, resolution: [32, 24]}
  medium: {sigma_s: 0.25, sigma_a: 0, g: 0}
  materials: {glass: {type: dielectric, ior: 1.5}}
  lights: [{type: quad, corner: [-0.5, 1.5, -0.5], u: [1, 0, 0], v: [0, 0, 1], radiance: 1}]
# The variance is pooled, because a rarely lit pixel's own relative variance cannot exceed 1.
gates:
  - gate: expect
    name: planes
    film: {integrator: planes, transport: L V E, passes: 8192}
    over: {film: {integrator: {type: mixture, members: [cone, sphere, disk]}, transport: L V E, passes: 4096}}
    vary: &sizes
      lights.0.corner: [[-0.0262, 1.5, -0.0262], [-0.0655, 1.5, -0.0655], [-0.1577, 1.5, -0.1577], [-0.4019, 1.5, -0.4019], [-1.1932, 1.5, -1.1932]]
      lights.0.u.0: [0.0524, 0.1310, 0.3153, 0.8038, 2.3863]
      lights.0.v.2: [0.0524, 0.1310, 0.3153, 0.8038, 2.3863]
    x: &degrees {degrees: [2, 5, 12, 30, 77]}
    figure: variance.pooled_relative_variance
    times: work
    min: 1
  - gate: expect
    name: entry
    film:
      integrator: "hourglass:seed=entry"
      transport: L T T V E
      passes: 8192
      set: &ball {shapes: [{type: sphere, center: [0, 0, 0], radius: 0.35, material: glass}]}
    over: {film: {integrator: hourglass, transport: L T T V E, passes: 8192, set: *ball}}
    vary: *sizes
    x: *degrees
    figure: variance.pooled_relative_variance
    times: work
    min: 1
