title: Waist
description: >
  The focus of a glass ball by hourglass sheets, by beams, and by their pair. All have the same
  energy, and the kernels' width falls to the sheets' as the radius shrinks.
scene:  # a pixel is 0.0055 wide
  camera: {position: [0, -0.65, 3], look_at: [0, -0.65, 0], fov: 6.7, resolution: [64, 64]}
  medium: {sigma_s: 0.2, sigma_a: 0, g: 0}
  materials: {glass: {type: dielectric, ior: 1.5}}
  shapes: [{type: sphere, center: [0, 0, 0], radius: 0.4, material: glass}]
  lights: [{type: point, position: [0, 3, 0], intensity: 60}]
transport: L T T V E
replicas: 4
films:
  sheets: {integrator: hourglass, passes: 4096}
  beam: {integrator: {type: beam, photons: 1024, radius: 0.02}, passes: 16}
  pair: {integrator: {type: paired, radius: 0.02}, passes: 1024}
gates:
  - gate: expect
    name: energy
    film: &kernels
      - &beam {integrator: "beam:photons=1024", passes: 16}
      - &pair {integrator: paired, passes: 1024}
      - &sparse {integrator: "paired:beams=1", passes: 1024}
    over: {film: sheets}
    vary: &radii {integrator.radius: [0.04, 0.02, 0.01, 0.005, 0.0025, 0.00125]}
    figure: stats.mean
    equals: 1
    tolerance: 0.03
  - {gate: expect, name: widths, film: *kernels, against: sheets, over: {film: sheets}, vary: *radii, figure: waist.fwhm.median, statistic: exponent, min: 0.1}
  - {gate: expect, name: narrowest, film: *kernels, against: sheets, over: {film: sheets}, vary: {integrator.radius: [0.00125]}, figure: waist.fwhm.median, equals: 1, tolerance: 0.15}
  # The pair leaves some of the light to its sheets, so it cannot be the wider.
  - {gate: expect, name: beam-over-pair, film: *beam, against: sheets, over: {film: *pair}, vary: *radii, figure: waist.fwhm.median, min: 0.95}
  - {gate: expect, name: beam-over-sparse-pair, film: *beam, against: sheets, over: {film: *sparse}, vary: *radii, figure: waist.fwhm.median, min: 0.95}
  - {gate: expect, name: resolved, film: sheets, figure: waist.fwhm.median, min: 1.5}  # pixels
