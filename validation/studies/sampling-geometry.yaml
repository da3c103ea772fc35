title: Sampling geometry
description: >
  Each sheet at 1, 16 and 256 draws, shared by all pixels or drawn by each. A level camera sees
  the horizontal planes of sweep=uv edge-on, which puts their variance on the horizon's scanline.
scene:  # 45 rows, so the horizon runs through row 22
  camera: {position: [0, 0, 4], look_at: [0, 0, 0], fov: 50, resolution: [60, 45]}
  medium: {sigma_s: 0.3, sigma_a: 0, g: 0}
  lights: [{type: quad, corner: [-0.4, 1, -0.4], u: [0.8, 0, 0], v: [0, 0, 0.8], radiance: 20}]
transport: L V E
replicas: 1
films:
  cone-correlated-1: {integrator: "cone:mode=correlated,sheets=1", passes: 1}
  cone-correlated-16: {integrator: "cone:mode=correlated,sheets=16", passes: 1}
  cone-correlated-256: {integrator: "cone:mode=correlated,sheets=256", passes: 1}
  cone-independent-1: {integrator: "cone:mode=independent,sheets=1", passes: 1}
  cone-independent-16: {integrator: "cone:mode=independent,sheets=16", passes: 1}
  cone-independent-256: {integrator: "cone:mode=independent,sheets=256", passes: 1}
  sphere-correlated-1: {integrator: "sphere:mode=correlated,sheets=1", passes: 1}
  sphere-correlated-16: {integrator: "sphere:mode=correlated,sheets=16", passes: 1}
  sphere-correlated-256: {integrator: "sphere:mode=correlated,sheets=256", passes: 1}
  sphere-independent-1: {integrator: "sphere:mode=independent,sheets=1", passes: 1}
  sphere-independent-16: {integrator: "sphere:mode=independent,sheets=16", passes: 1}
  sphere-independent-256: {integrator: "sphere:mode=independent,sheets=256", passes: 1}
  disk-correlated-1: {integrator: "disk:mode=correlated,sheets=1", passes: 1}
  disk-correlated-16: {integrator: "disk:mode=correlated,sheets=16", passes: 1}
  disk-correlated-256: {integrator: "disk:mode=correlated,sheets=256", passes: 1}
  disk-independent-1: {integrator: "disk:mode=independent,sheets=1", passes: 1}
  disk-independent-16: {integrator: "disk:mode=independent,sheets=16", passes: 1}
  disk-independent-256: {integrator: "disk:mode=independent,sheets=256", passes: 1}
  uv-correlated-1: {integrator: "planes:sweep=uv,mode=correlated,sheets=1", passes: 1}
  uv-correlated-16: {integrator: "planes:sweep=uv,mode=correlated,sheets=16", passes: 1}
  uv-correlated-256: {integrator: "planes:sweep=uv,mode=correlated,sheets=256", passes: 1}
  uv-independent-1: {integrator: "planes:sweep=uv,mode=independent,sheets=1", passes: 1}
  uv-independent-16: {integrator: "planes:sweep=uv,mode=independent,sheets=16", passes: 1}
  uv-independent-256: {integrator: "planes:sweep=uv,mode=independent,sheets=256", passes: 1}
  ut-correlated-1: {integrator: "planes:sweep=ut,mode=correlated,sheets=1", passes: 1}
  ut-correlated-16: {integrator: "planes:sweep=ut,mode=correlated,sheets=16", passes: 1}
  ut-correlated-256: {integrator: "planes:sweep=ut,mode=correlated,sheets=256", passes: 1}
  ut-independent-1: {integrator: "planes:sweep=ut,mode=independent,sheets=1", passes: 1}
  ut-independent-16: {integrator: "planes:sweep=ut,mode=independent,sheets=16", passes: 1}
  ut-independent-256: {integrator: "planes:sweep=ut,mode=independent,sheets=256", passes: 1}
  vt-correlated-1: {integrator: "planes:sweep=vt,mode=correlated,sheets=1", passes: 1}
  vt-correlated-16: {integrator: "planes:sweep=vt,mode=correlated,sheets=16", passes: 1}
  vt-correlated-256: {integrator: "planes:sweep=vt,mode=correlated,sheets=256", passes: 1}
  vt-independent-1: {integrator: "planes:sweep=vt,mode=independent,sheets=1", passes: 1}
  vt-independent-16: {integrator: "planes:sweep=vt,mode=independent,sheets=16", passes: 1}
  vt-independent-256: {integrator: "planes:sweep=vt,mode=independent,sheets=256", passes: 1}
  level: {integrator: "planes:sweep=uv", passes: 65536, replicas: 4}
gates:
  - {gate: expect, name: retained, film: cone-correlated-256, figure: counters.cone.supports, equals: 256}
  - {gate: expect, name: not-retained, film: cone-independent-256, figure: counters.cone.supports, equals: 691200}  # 256 x 60 x 45
  - {gate: expect, name: scanline, film: level, figure: variance.noisiest_row.index, equals: 22}
  - {gate: expect, name: scanline-share, film: level, figure: variance.noisiest_row.share, min: 0.5}
