coarea_add_plugin(mixture LANES SOURCES mixture.cpp LIBRARIES coarea::kit)

coarea_add_test(jacobians SOURCES jacobians_test.cpp LIBRARIES coarea::kit)
