scene:
  transport: L V E
  camera: {position: [0, 0.5, 5], look_at: [0, 0.3, 0], up: [0, 1, 0], fov: 30, resolution: [64, 48]}
  medium: {sigma_s: [0.4, 0.5, 0.6], sigma_a: 0.05, g: 0.3, bounds: {min: [-1.5, -1, -1], max: [1.5, 1.5, 1]}}
  materials:
    black: {type: diffuse, albedo: 0}
  shapes:
    - {type: sphere, center: [0, 0.9, 0], radius: 0.25, material: black}
  lights:
    - {type: quad, corner: [-0.5, 2.2, -0.15], u: [0.3, 0, 0], v: [0, 0, 0.3], radiance: [600, 500, 400]}
