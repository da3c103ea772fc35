# Fifteen ball lenses under one lamp. Each draws its own hourglass in the fog.
transport: L (R | T T) V (T T)? E
camera: {position: [1.6, 2.3, 4.8], look_at: [0.1, 0.1, 0], fov: 46, resolution: [480, 320]}
medium: {sigma_s: 0.1, sigma_a: 0.02, g: 0.2, bounds: {min: [-4, -3, -3], max: [4, 3, 3]}}
materials:
  glass: {type: dielectric, ior: 1.22}
shapes:
  - {type: sphere, center: [-1.4, 0.75, -0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [-0.7, 0.75, -0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [0, 0.75, -0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [0.7, 0.75, -0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [1.4, 0.75, -0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [-1.4, 0.75, 0], radius: 0.27, material: glass}
  - {type: sphere, center: [-0.7, 0.75, 0], radius: 0.27, material: glass}
  - {type: sphere, center: [0, 0.75, 0], radius: 0.27, material: glass}
  - {type: sphere, center: [0.7, 0.75, 0], radius: 0.27, material: glass}
  - {type: sphere, center: [1.4, 0.75, 0], radius: 0.27, material: glass}
  - {type: sphere, center: [-1.4, 0.75, 0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [-0.7, 0.75, 0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [0, 0.75, 0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [0.7, 0.75, 0.7], radius: 0.27, material: glass}
  - {type: sphere, center: [1.4, 0.75, 0.7], radius: 0.27, material: glass}
lights:
  - {type: point, position: [0, 4.5, 0], intensity: [160, 260, 400]}
