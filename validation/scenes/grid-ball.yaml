# A glass ball's caustic inside an asymmetric grid, from a point light left of the frame. The camera
# is outside the fog, and a black sphere stops part of the focused light.
transport: L S+ V E
camera: {position: [0.2, 0.35, 3.6], look_at: [0.3, -0.05, 0], up: [-0.04, 1, 0], fov: 42, resolution: [32, 24]}
medium:
  sigma_s: [0.35, 0.5, 0.65]
  sigma_a: [0.15, 0.08, 0.03]
  g: 0.3
  grid: {file: asymmetric.vdb, scale: [1.2, 0.95, 0.7], rotate: {axis: [2, -1, 1], degrees: -20}, translate: [0.1, 0, -0.1]}
materials:
  glass: {type: dielectric, ior: 1.5}
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [-0.45, 0.15, 0], radius: 0.5, material: glass}
  - {type: sphere, center: [1.0, -0.5, 0.2], radius: 0.2, material: black}
lights:
  - {type: point, position: [-2.5, 0.85, -0.3], intensity: [140, 110, 90]}
