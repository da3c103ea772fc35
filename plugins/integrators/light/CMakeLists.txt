coarea_add_plugin(light SOURCES light.cpp emitter.cpp tracer.cpp LIBRARIES coarea::kit)
