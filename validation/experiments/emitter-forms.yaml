# An emitter hit is the same with its area, cosine and pi cancelled or spelled out.
scene: ../../scenes/room-fog.yaml
transport: A .* E
set: {camera.resolution: [32, 24]}
films:
  excluded: {integrator: "brute:emitter=excluded", passes: 256}
  included: {integrator: "brute:emitter=included", passes: 256}
gates:
  - {gate: identity, of: included, against: excluded, tolerance: 1e-6}
