coarea_add_plugin(planes LANES SOURCES planes.cpp LIBRARIES coarea::kit)
