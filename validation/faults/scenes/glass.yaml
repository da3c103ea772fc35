# A glass ball in absorbing fog, before a large light that is seen obliquely.
transport: A .* E
camera: {position: [0, 0, 3], look_at: [0, 0, 0], fov: 40, resolution: [4, 3]}
medium:
  sigma_s: [0.2, 0.25, 0.3]
  sigma_a: 0.1
  g: 0.4
  bounds: {min: [-1, -1, -1], max: [1, 1, 1]}
materials:
  glass: {type: dielectric, ior: 1.5}
shapes:
  - {type: sphere, center: [0, 0, 0], radius: 0.6, material: glass}
lights:
  - {type: quad, corner: [-4, -4, 0.5], u: [8, 0, -6], v: [0, 8, 0], radiance: [3, 2, 1]}
