# A shaft of light falls through a skylight onto a glass ball, which focuses it above the floor.
transport: L (V|D) E | L<sun> T T (V (T T)? | D) E
camera: {position: [0, 1.5, 5.2], look_at: [0.25, 1, 0], fov: 46, resolution: [480, 320]}
medium: {sigma_s: [0.07, 0.08, 0.1], sigma_a: 0.01, g: 0.25, bounds: {min: [-5, 0, -3], max: [5, 3, 3]}}
materials:
  glass: {type: dielectric, ior: 1.25}
  stone: {type: diffuse, albedo: [0.02, 0.02, 0.02]}
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [-0.2, 1.3, 0], radius: 0.5, material: glass}
  - {type: quad, corner: [-20, 0, -20], u: [40, 0, 0], v: [0, 0, 40], material: stone}
  # The roof, around the skylight.
  - {type: quad, corner: [-20, 3, -20], u: [17.5, 0, 0], v: [0, 0, 40], material: black}
  - {type: quad, corner: [-1.3, 3, -20], u: [21.3, 0, 0], v: [0, 0, 40], material: black}
  - {type: quad, corner: [-2.5, 3, -20], u: [1.2, 0, 0], v: [0, 0, 19.58], material: black}
  - {type: quad, corner: [-2.5, 3, 0.42], u: [1.2, 0, 0], v: [0, 0, 19.58], material: black}
lights:
  - {type: point, name: sun, position: [-7.2, 8.3, 0], intensity: [4000, 3100, 2000]}
  - {type: point, position: [3.5, 2.8, 1], intensity: [0.4, 0.7, 1.3]}
