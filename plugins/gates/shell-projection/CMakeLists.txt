coarea_add_plugin(shell-projection SOURCES shell_projection.cpp LIBRARIES coarea::kit)
