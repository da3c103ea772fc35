# A point light above the view, and a ball that shades the fog.
transport: L V E
camera: {position: [0, 0, 3], look_at: [0, 0, 0], fov: 40, resolution: [4, 3]}
medium:
  sigma_s: [0.3, 0.4, 0.5]
  sigma_a: 0.1
  g: 0.4
  bounds: {min: [-2, -2, -1], max: [2, 2, 1]}
materials:
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [0.1, 1.1, 0], radius: 0.15, material: black}
lights:
  - {type: point, position: [0.3, 1.7, 0], intensity: [3, 2, 1]}
