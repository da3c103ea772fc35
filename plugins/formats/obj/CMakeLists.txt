find_package(tinyobjloader REQUIRED)
coarea_add_plugin(obj SOURCES obj.cpp LIBRARIES coarea-mesh tinyobjloader::tinyobjloader)
