# White light comes through a slit, and a prism fans it out. The glass disperses three times as
# much as a dense flint. A faint lamp behind it shows its outline.
transport: L<sun> (R | T R? T)? V E | L<lamp> V E
camera: {position: [2.2, 0.9, 5.6], look_at: [0.65, -0.15, 0], fov: 46, resolution: [480, 320]}
medium: {sigma_s: 0.1, bounds: {min: [-2.4, -3, -1.5], max: [4, 2, 0.8]}}
materials:
  glass: {type: dielectric, ior: 1.6, abbe: 8}
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: prism, corner: [-0.6, -0.35, -0.3], u: [1.2, 0, 0], v: [0.6, 1.04, 0], w: [0, 0, 0.6], material: glass}
  # The wall, around the slit.
  - {type: quad, corner: [-2.4, -0.706, -3], u: [0, 4, 0], v: [0, 0, 6], material: black}
  - {type: quad, corner: [-2.4, -0.746, -3], u: [0, -4, 0], v: [0, 0, 6], material: black}
  - {type: quad, corner: [-2.4, -0.746, 0.12], u: [0, 0.04, 0], v: [0, 0, 2.88], material: black}
  - {type: quad, corner: [-2.4, -0.746, -0.12], u: [0, 0.04, 0], v: [0, 0, -2.88], material: black}
lights:
  - {type: point, name: sun, position: [-5.82, -2.18, 0], intensity: 6000}
  - {type: point, name: lamp, position: [-0.6, 2.3, -1], intensity: [0.5, 0.7, 1.3]}
