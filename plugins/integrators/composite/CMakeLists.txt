coarea_add_plugin(composite SOURCES composite.cpp LIBRARIES coarea::kit)
