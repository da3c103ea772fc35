coarea_add_plugin(mis-weights SOURCES mis_weights.cpp LIBRARIES coarea::kit)
