# A dispersive prism and a diffuse box, through an orthographic camera.
camera: {type: orthographic, position: [0.5, 0.9, 7], look_at: [0, 0, 0], fov: 24, resolution: [4, 3]}
medium: {sigma_s: [0.2, 0.28, 0.36], sigma_a: [0.1, 0.06, 0.02], g: 0.3, bounds: {min: [-2, -1.2, -1.5], max: [2, 1.4, 1.5]}}
materials:
  clay: {type: diffuse, albedo: [0.6, 0.45, 0.3]}
  flint: {type: dielectric, ior: 1.6, abbe: 20}
shapes:
  - {type: prism, corner: [-1.2, 0, -0.5], u: [1, 0.1, 0], v: [0.4, 0.9, 0], w: [0, 0, 1], material: flint}
  - {type: box, min: [0.4, -0.8, -0.4], max: [1.1, -0.1, 0.4], material: clay}
lights:
  - {type: quad, corner: [-1.5, 2.4, -0.6], u: [1.4, 0.3, 0], v: [0, 0, 1.2], radiance: [12, 10, 7]}
