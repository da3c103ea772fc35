# A point light above the frame, in unbounded back-scattering fog with the camera inside it.
# A black sphere and a black quad block both the light and the view.
transport: L V E
camera: {position: [0.3, 0.4, 4], look_at: [-0.1, 0.1, 0], up: [0.05, 1, 0], fov: 44, resolution: [32, 24]}
medium: {sigma_s: [0.18, 0.26, 0.35], sigma_a: [0.08, 0.04, 0.02], g: -0.35}
materials:
  black: {type: diffuse, albedo: 0}
shapes:
  - {type: sphere, center: [-0.55, 0.6, 0.5], radius: 0.42, material: black}
  - {type: quad, corner: [0.35, 0.25, 0.1], u: [0.8, 0.25, 0.1], v: [-0.1, -0.35, 0.9], material: black}
lights:
  - {type: point, position: [-0.3, 1.9, 0.6], intensity: [50, 38, 24]}
