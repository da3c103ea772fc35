# A glass ball's caustic from a point light left of the frame, with the camera inside the fog.
# A black quad shades part of the ball, and a black sphere stops part of the focused light.
transport: L S+ V E
camera: {position: [0.2, 0.35, 3.6], look_at: [0.3, -0.05, 0], up: [-0.04, 1, 0], fov: 45, resolution: [32, 24]}
medium: {sigma_s: [0.16, 0.22, 0.3], sigma_a: [0.06, 0.03, 0.01], g: 0.3}
materials:
  glass: {type: dielectric, ior: 1.5}
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [-0.45, 0.15, 0], radius: 0.5, material: glass}
  - {type: quad, corner: [-1.4, 0.66, -0.45], u: [0.1, 0.4, 0.05], v: [0.05, -0.12, 0.6], material: black}
  - {type: sphere, center: [1.0, -0.5, 0.2], radius: 0.2, material: black}
lights:
  - {type: point, position: [-2.5, 0.85, -0.3], intensity: [70, 55, 40]}
