# A ball near a lamp makes a slowly converging beam, and two tinted mirrors pass it on.
transport: L (R | T T M{0,2}) V E | L T T V T T E
camera: {position: [0.6, 0.7, 6], look_at: [0, 0, 0], fov: 46, resolution: [480, 320]}
medium: {sigma_s: 0.1, sigma_a: 0.01, bounds: {min: [-3.5, -2.5, -1], max: [3.5, 2.5, 1]}}
materials:
  glass: {type: dielectric, ior: 1.2}
  gold: {type: mirror, reflectance: [1, 0.75, 0.3]}
  copper: {type: mirror, reflectance: [1, 0.5, 0.5]}
shapes:
  - {type: sphere, center: [-1.4, 1, 0], radius: 0.25, material: glass}
  - {type: quad, corner: [1.6, 0.6, -0.4], u: [-0.25, 0.8, 0], v: [0, 0, 0.8], material: gold}
  - {type: quad, corner: [-1.05, -1.3, -0.5], u: [-0.35, 1.05, 0], v: [0, 0, 1], material: copper}
lights:
  - {type: point, position: [-2.2, 1, 0], intensity: [30, 33, 40]}
