coarea_add_plugin(nee LANES SOURCES nee.cpp LIBRARIES coarea::kit)
