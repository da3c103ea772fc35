# A point light above the frame and inside an asymmetric grid, which a box cuts on the right, below
# and in front. A black sphere and a black quad block both the light and the view.
transport: L V E
camera: {position: [0.3, 0.4, 4], look_at: [-0.1, 0, 0], up: [0.05, 1, 0], fov: 42, resolution: [32, 24]}
medium:
  sigma_s: [0.5, 0.7, 0.95]
  sigma_a: [0.25, 0.1, 0.05]
  g: 0.4
  bounds: {min: [-4, -1.2, -4], max: [1.3, 4, 1.2]}
  grid: {file: asymmetric.vdb, scale: [1.1, 1.3, 0.8], rotate: {axis: [1, 2, 3], degrees: 25}, translate: [-0.1, 0.2, 0.1]}
materials:
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [-0.55, 0.45, 0.3], radius: 0.24, material: black}
  - {type: quad, corner: [0.25, 0.25, 0.1], u: [0.6, 0.2, 0.1], v: [-0.1, -0.25, 0.6], material: black}
lights:
  - {type: point, position: [-0.4, 1.6, 0.4], intensity: [50, 38, 28]}
