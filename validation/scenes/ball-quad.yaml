# A glass ball's caustic from a tilted quad light above the frame, in a box of fog seen from outside.
# A black sphere shades part of the ball, and a black quad stops part of the focused light.
transport: L S+ V E
camera: {position: [0.6, 1.2, 5], look_at: [-0.1, 0.9, 0], up: [0, 1, 0], fov: 30, resolution: [32, 24]}
medium: {sigma_s: [0.55, 0.45, 0.3], sigma_a: [0.03, 0.08, 0.15], g: 0.2, bounds: {min: [-1.8, -0.4, -1], max: [1.6, 3, 1.1]}}
materials:
  glass: {type: dielectric, ior: 1.45}
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [0.05, 1.3, 0], radius: 0.4, material: glass}
  - {type: sphere, center: [0.55, 1.95, 0.1], radius: 0.12, material: black}
  - {type: quad, corner: [-0.85, 0.35, -0.3], u: [0.4, -0.1, 0], v: [0, -0.1, 0.5], material: black}
lights:
  - {type: quad, corner: [0.6, 2.7, -0.1], u: [0.08, -0.02, 0], v: [0, 0.015, 0.06], radiance: [5500, 7000, 8500]}
