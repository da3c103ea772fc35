# A glass ball and a mirror in fog, under a quad light.
camera: {position: [0.5, 0.9, 7], look_at: [0, 0, 0], up: [0.05, 1, 0], fov: 24, resolution: [4, 3]}
medium: {sigma_s: [0.2, 0.28, 0.36], sigma_a: [0.1, 0.06, 0.02], g: 0.3, bounds: {min: [-2, -1.2, -1.5], max: [2, 1.4, 1.5]}}
materials:
  clay: {type: diffuse, albedo: [0.6, 0.45, 0.3]}
  glass: {type: dielectric, ior: 1.5}
  chrome: {type: mirror, reflectance: [0.9, 0.8, 0.7]}
shapes:
  - {type: quad, corner: [-2.5, -1.3, -4], u: [0, 0, 6], v: [5, 0, 0], material: clay}
  - {type: sphere, center: [0.1, 0.5, 0], radius: 0.6, material: glass}
  - {type: quad, corner: [-1.9, -0.9, -1], u: [0, 0, 2], v: [-0.05, 1.8, 0], material: chrome}
lights:
  - {type: quad, corner: [-1.5, 2.4, -0.6], u: [1.4, 0.3, 0], v: [0, 0, 1.2], radiance: [12, 10, 7]}
