# Each faulty plugin, the scene and reference on which `ratio` and `identity` try it, and its faults.
faulty-cone:
  scene: scenes/point.yaml
  reference: nee
  faults:
    crossed-sheets: divides by the sheets that crossed, not by those drawn
    clamped-cosine: clamps cos(theta) to 0.9999
    sheet-cutoff: drops crossings whose cosine with the sheet's normal is under 0.1
faulty-nee:
  scene: scenes/quad.yaml
  reference: nee
  faults:
    no-emitter-cosine: leaves the emitter's cosine out of the light connection
    light-cutoff: drops connections whose cosine at the emitter is under 0.05
    no-shadow-ray: traces no shadow ray
    negated-g: negates g
    swapped-channels: swaps red and blue
    shifted-image: shifts the image by one pixel
    extra-draw: draws one extra random number
    stale-state: keeps a table's size from the previous scene
faulty-tracer:
  scene: scenes/glass.yaml
  reference: brute
  faults:
    view-cosine: puts a view cosine on a directly seen emitter
    double-transmittance: applies transmittance after analog free flight
    fog-in-glass: counts fog inside glass
    no-internal-reflection: loses internal reflections
    index-once: applies the index squared going in, but not coming out
    bounce-limit: stops after 12 bounces
