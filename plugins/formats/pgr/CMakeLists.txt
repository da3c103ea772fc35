coarea_add_plugin(pgr SOURCES pgr.cpp LIBRARIES coarea-format-common)
