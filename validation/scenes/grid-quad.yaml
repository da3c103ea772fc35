# A tilted quad light above the frame, over a mirrored asymmetric grid of back-scattering fog, with
# the camera inside it. A black sphere casts a soft shadow.
transport: L V E
camera: {position: [0.2, 0.1, 1.7], look_at: [0, -0.2, 0], up: [0, 1, 0], fov: 55, resolution: [32, 24]}
medium:
  sigma_s: [0.8, 0.6, 0.4]
  sigma_a: [0.05, 0.1, 0.2]
  g: -0.3
  grid: {file: asymmetric.vdb, scale: [1.2, -0.8, 1], rotate: {axis: [0.2, 1, -0.1], degrees: 65}, translate: [0.1, -0.1, 0]}
materials:
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [0.3, 0.2, 0], radius: 0.22, material: black}
lights:
  - {type: quad, corner: [0.1, 1.9, 0.1], u: [0.2, 0.07, 0], v: [-0.02, 0.04, 0.15], radiance: [500, 700, 900]}
