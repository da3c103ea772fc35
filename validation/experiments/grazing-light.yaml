# The fog in view is within a few degrees of the light's plane, as seen from most of the light, and
# some is behind it. A cutoff or an epsilon in the light connection would darken the film.
scene:
  camera: {type: orthographic, position: [0, 0.1, 2], look_at: [0, 0.1, 0], fov: 8, resolution: [1, 1]}
  medium: {sigma_s: [0.3, 0.4, 0.5], sigma_a: 0.05, g: 0.2, bounds: {min: [-1, -1, -1], max: [1, 1, 1]}}
  lights:
    - {type: quad, corner: [0.3, 0, -2], u: [0, 0, 4], v: [4, 0, 0], radiance: [3, 2, 1]}
transport: L V E
films:
  connected: {integrator: nee}
  found: {integrator: brute}
gates:
  - {gate: ratio, of: connected, over: found, tolerance: 0.01}
