coarea_add_plugin(tangency SOURCES tangency.cpp LIBRARIES coarea::kit)
