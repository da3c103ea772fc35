coarea_add_plugin(hourglass LANES SOURCES hourglass.cpp branches.cpp LIBRARIES coarea::kit)
