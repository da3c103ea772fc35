# Two balls in line with a point light: the second gathers the first one's light, and focuses it
# again.
transport: L (R | T T) V (T T)? E | L T T (R | T T) V E
camera: {position: [0.55, 0.1, 5.4], look_at: [0.55, 0, 0], up: [-0.25, 1, 0], fov: 46, resolution: [480, 320]}
medium: {sigma_s: 0.1, sigma_a: 0.02, bounds: {min: [-2.5, -2.5, -0.7], max: [3.5, 2.5, 0.7]}}
materials:
  glass: {type: dielectric, ior: 1.45}
shapes:
  - {type: sphere, center: [-1.1, 0, 0], radius: 0.42, material: glass}
  - {type: sphere, center: [0.75, 0, 0], radius: 0.42, material: glass}
lights:
  - {type: point, position: [-6, 0, 0], intensity: [120, 330, 300]}
