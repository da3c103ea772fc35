coarea_add_plugin(cone LANES SOURCES cone.cpp LIBRARIES coarea::kit)
