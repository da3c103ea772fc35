# A quad light beside the view, whose plane cuts the fog in view, and a ball that shades it.
transport: L V E
camera: {position: [0, 0, 3], look_at: [0, 0, 0], fov: 40, resolution: [4, 3]}
medium:
  sigma_s: [0.3, 0.4, 0.5]
  sigma_a: 0.1
  g: 0.4
  bounds: {min: [-4, -2, -1], max: [3, 2, 1]}
materials:
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [-1.6, 0.1, 0], radius: 0.25, material: black}
lights:
  - {type: quad, corner: [-3.2, 0.45, -1], u: [1.2, 0, 0], v: [0, 0, 1.5], radiance: [3, 2, 1]}
