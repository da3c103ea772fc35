coarea_add_plugin(ratio SOURCES ratio.cpp areas.cpp report.cpp statistics.cpp LIBRARIES coarea::kit)
coarea_compile_together(plugin-ratio)
