# Divides this plugin's film by that of `nee`, alone and mixed with shipped sheets.
@SCENE@
films:
  mine: {integrator: "@NAME@"}
  mixed: {integrator: {type: mixture, members: ["@NAME@", cone, disk]}}
  nee: {integrator: nee}
gates:
  - {gate: ratio, name: alone, of: mine, over: nee, tolerance: 0.005, tile_tolerance: 0.05}
  - {gate: ratio, name: mixed, of: mixed, over: nee, tolerance: 0.005, tile_tolerance: 0.05}
