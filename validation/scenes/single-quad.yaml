# A tilted quad light above the frame, over a box of forward-scattering fog seen from outside.
# A black sphere and a black quad cast soft shadows.
transport: L V E
camera: {position: [0.9, 1.3, 5], look_at: [0.05, 0.8, 0], up: [0, 1, 0], fov: 34, resolution: [32, 24]}
medium: {sigma_s: [0.7, 0.5, 0.35], sigma_a: [0.05, 0.1, 0.2], g: 0.55, bounds: {min: [-1.3, -0.2, -1], max: [1.6, 2.9, 1.1]}}
materials:
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [0.55, 1.15, 0.3], radius: 0.28, material: black}
  - {type: quad, corner: [-0.85, 1.15, -0.4], u: [0.6, 0.2, 0], v: [0.05, -0.25, 0.8], material: black}
lights:
  - {type: quad, corner: [0.1, 2.45, -0.25], u: [0.4, 0.15, 0], v: [-0.03, 0.08, 0.3], radiance: [220, 300, 380]}
