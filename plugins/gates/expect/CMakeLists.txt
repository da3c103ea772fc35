coarea_add_plugin(expect SOURCES expect.cpp figure.cpp LIBRARIES coarea::kit)
