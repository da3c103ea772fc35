coarea_add_plugin(exr SOURCES channels.cpp exr.cpp replica_data.cpp LIBRARIES coarea-oiio)
coarea_compile_together(plugin-exr)
