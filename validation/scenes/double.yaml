# Exactly two scattering events, from two point lights outside the frame, in unbounded
# forward-scattering fog.
transport: L V V E
camera: {position: [0.2, 0.3, 3], look_at: [0, 0.1, 0], up: [0.06, 1, 0], fov: 48, resolution: [16, 12]}
medium: {sigma_s: [0.3, 0.42, 0.55], sigma_a: [0.15, 0.08, 0.04], g: 0.5}
lights:
  - {type: point, position: [-0.8, 1.6, 0.3], intensity: [60, 45, 30]}
  - {type: point, position: [1.7, -0.6, 0.9], intensity: [8, 14, 22]}
