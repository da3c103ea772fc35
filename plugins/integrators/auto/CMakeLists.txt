coarea_add_plugin(auto SOURCES auto.cpp LIBRARIES coarea::kit)
