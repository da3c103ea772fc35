# Divides this plugin's film by that of `nee`, in a box of fog with a ball's shadow in it.
@SCENE@
films:
  mine: {integrator: "@NAME@"}
  nee: {integrator: nee}
gates:
  - {gate: ratio, of: mine, over: nee, tolerance: 0.005, tile_tolerance: 0.05}
