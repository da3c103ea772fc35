coarea_add_plugin(pgr SOURCES pgr.cpp)
