# Has this gate judge a film of a box of fog with a ball's shadow in it.
@SCENE@
films:
  nee: {integrator: nee, passes: 64}
gates:
  - {gate: "@NAME@", of: nee}
