coarea_add_plugin(light LANES SOURCES light.cpp LIBRARIES coarea::wide)
