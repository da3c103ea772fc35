# Meshes as a light, as rough metal with smooth normals, and as rough glass.
camera: {position: [0.5, 0.9, 7], look_at: [0, 0, 0], up: [0.05, 1, 0], fov: 24, resolution: [4, 3]}
medium: {sigma_s: [0.2, 0.28, 0.36], sigma_a: [0.1, 0.06, 0.02], g: 0.3, bounds: {min: [-2, -1.2, -1.5], max: [2, 1.4, 1.5]}}
materials:
  gold: {type: conductor, roughness: 0.5, eta: [0.2, 0.4, 1.4], k: [3.6, 2.4, 1.8]}
  frost: {type: dielectric, ior: 1.4, roughness: 0.5}
shapes:
  - {type: mesh, file: octahedron.obj, smooth: true, scale: 0.7, translate: [-0.7, -0.2, 0], material: gold}
  - {type: mesh, file: octahedron.obj, scale: 0.6, translate: [0.7, 0.2, 0], material: frost}
lights:
  - {type: mesh, file: octahedron.obj, scale: 0.9, translate: [-0.4, 2.7, 0.3], radiance: [12, 10, 7]}
