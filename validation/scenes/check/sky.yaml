# Lights that are infinitely far away, through a thin lens.
camera: {type: thin-lens, aperture_radius: 0.4, focus_distance: 5, position: [0.5, 0.9, 7], look_at: [0, 0, 0], fov: 24, resolution: [4, 3]}
medium: {sigma_s: [0.2, 0.28, 0.36], sigma_a: [0.1, 0.06, 0.02], g: 0.3, bounds: {min: [-2, -1.2, -1.5], max: [2, 1.4, 1.5]}}
materials:
  clay: {type: diffuse, albedo: [0.6, 0.45, 0.3]}
shapes:
  - {type: sphere, center: [-0.3, 0.1, 0], radius: 0.7, material: clay}
lights:
  - {type: directional, direction: [0.4, -1, -0.2], irradiance: [3, 2.5, 2]}
  - {type: environment, radiance: [0.2, 0.3, 0.4]}
