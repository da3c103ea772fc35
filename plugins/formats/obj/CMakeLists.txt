coarea_add_plugin(obj SOURCES obj.cpp LIBRARIES coarea-mesh)
