coarea_add_plugin(ply SOURCES ply.cpp LIBRARIES coarea-mesh)
