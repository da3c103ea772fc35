# Six balls in parallel light, with indices from 1.1 to 2.4. The focus climbs toward the ball, and
# from an index of 2 it lies inside.
transport: L (R | T T) V (T T)? E
camera: {type: orthographic, position: [0, -0.65, 5], look_at: [0, -0.65, 0], fov: 53, resolution: [480, 320]}
medium: {sigma_s: 0.1, sigma_a: 0.02, bounds: {min: [-3, -3, -0.45], max: [3, 1.2, 0.45]}}
materials:
  aerogel: {type: dielectric, ior: 1.1}
  foam: {type: dielectric, ior: 1.2}
  water: {type: dielectric, ior: 1.33}
  crown: {type: dielectric, ior: 1.5}
  flint: {type: dielectric, ior: 1.8}
  diamond: {type: dielectric, ior: 2.4}
shapes:
  - {type: sphere, center: [-2.0, 0.3, 0], radius: 0.33, material: aerogel}
  - {type: sphere, center: [-1.2, 0.3, 0], radius: 0.33, material: foam}
  - {type: sphere, center: [-0.4, 0.3, 0], radius: 0.33, material: water}
  - {type: sphere, center: [0.4, 0.3, 0], radius: 0.33, material: crown}
  - {type: sphere, center: [1.2, 0.3, 0], radius: 0.33, material: flint}
  - {type: sphere, center: [2.0, 0.3, 0], radius: 0.33, material: diamond}
lights:
  - {type: point, position: [0, 60, 0], intensity: [36000, 23000, 11000]}
