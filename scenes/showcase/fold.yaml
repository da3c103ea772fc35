# A close look at the cusp behind a ball, where the fold closes on the axis. Each wavelength has a
# cusp of its own, so the edge is fringed. The fog is a thin slice through the axis.
transport: L T T V E
camera: {position: [0.63, 0, 6], look_at: [0.63, 0, 0], fov: 4.2, resolution: [480, 320]}
medium: {sigma_s: 0.2, bounds: {min: [0, -1, -0.03], max: [2, 1, 0.03]}}
materials:
  glass: {type: dielectric, ior: 1.45, abbe: 7}
shapes:
  - {type: sphere, center: [0, 0, 0], radius: 0.45, material: glass}
lights:
  - {type: point, position: [-6, 0, 0], intensity: 100}
