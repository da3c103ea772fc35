coarea_add_plugin(bdpt SOURCES bdpt.cpp subpath.cpp tracer.cpp LIBRARIES coarea::kit)
coarea_compile_together(plugin-bdpt)
