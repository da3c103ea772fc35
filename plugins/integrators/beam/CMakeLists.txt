coarea_add_plugin(beam LANES
  SOURCES beam.cpp footprints.cpp photon_tree.cpp photons.cpp
  LIBRARIES coarea::kit)

# `paired` draws the hourglass's own sheets.
set(family branches.cpp hourglasses.cpp routes.cpp seeds.cpp)
list(TRANSFORM family PREPEND ../hourglass/)
coarea_add_plugin(paired LANES SOURCES paired.cpp ${family} LIBRARIES coarea::kit)
coarea_compile_together(plugin-beam)
coarea_compile_together(plugin-paired)
