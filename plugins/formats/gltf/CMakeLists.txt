coarea_add_plugin(gltf SOURCES gltf.cpp LIBRARIES coarea-mesh)
