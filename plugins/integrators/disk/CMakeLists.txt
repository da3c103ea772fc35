coarea_add_plugin(disk LANES SOURCES disk.cpp LIBRARIES coarea::kit)
