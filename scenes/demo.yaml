# A warm point light focused by a glass ball, in a box of fog. Only light that met the ball.
transport: L S+ V E
camera: {position: [0, 0.3, 5], look_at: [0.2, 0, 0], up: [0, 1, 0], fov: 32, resolution: [384, 256]}
medium: {sigma_s: [0.3, 0.35, 0.45], sigma_a: 0.02, g: 0.2, bounds: {min: [-3, -1.5, -1], max: [3, 1.5, 1]}}
materials:
  glass: {type: dielectric, ior: 1.5}
shapes:
  - {type: sphere, name: ball, center: [-0.5, 0.15, 0], radius: 0.45, material: glass}
lights:
  - {type: point, position: [-2.6, 0.9, 0], intensity: [60, 45, 26]}
