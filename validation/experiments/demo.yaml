# Swept sheets and a light tracer share no estimator code, and must give the same caustic.
scene: ../../scenes/demo.yaml
budget: 25
films:
  hourglass: {integrator: hourglass, passes: 16384}
  light: {integrator: light}
gates:
  - {gate: ratio, of: hourglass, over: light, tolerance: 0.0025}
