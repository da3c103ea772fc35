coarea_add_plugin(pfm SOURCES pfm.cpp LIBRARIES coarea-format-common)
