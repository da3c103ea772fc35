# A ball of glass that holds a medium of its own, and a bubble.
camera: {position: [0.5, 0.9, 7], look_at: [0, 0, 0], up: [0.05, 1, 0], fov: 24, resolution: [4, 3]}
medium: {sigma_s: [0.2, 0.28, 0.36], sigma_a: [0.1, 0.06, 0.02], g: 0.3, bounds: {min: [-2, -1.2, -1.5], max: [2, 1.4, 1.5]}}
media:
  wine: {sigma_s: [0.6, 0.3, 0.9], sigma_a: [0.1, 0.8, 0.4], g: -0.2}
materials:
  water: {type: dielectric, ior: 1.33}
  air: {type: dielectric, ior: 1}
shapes:
  - {type: sphere, center: [0, 0.1, 0], radius: 0.8, material: water, medium: wine}
  - {type: sphere, center: [0.2, 0.2, 0.1], radius: 0.3, material: air}
lights:
  - {type: quad, corner: [-1.5, 2.4, -0.6], u: [1.4, 0.3, 0], v: [0, 0, 1.2], radiance: [12, 10, 7]}
