coarea_add_plugin(glb SOURCES glb.cpp LIBRARIES coarea-mesh)
