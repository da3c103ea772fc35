coarea_add_plugin(tail-test SOURCES tail_test.cpp LIBRARIES coarea::kit)
