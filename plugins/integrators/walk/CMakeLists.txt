coarea_add_plugin(walk LANES SOURCES walk.cpp LIBRARIES coarea::wide)
