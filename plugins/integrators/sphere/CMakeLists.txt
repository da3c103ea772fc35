coarea_add_plugin(sphere LANES SOURCES sphere.cpp LIBRARIES coarea::kit)
