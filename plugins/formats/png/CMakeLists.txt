coarea_add_plugin(png SOURCES png.cpp LIBRARIES coarea-oiio)
target_include_directories(plugin-png PRIVATE $<TARGET_PROPERTY:coarea-kit,INTERFACE_INCLUDE_DIRECTORIES>)
