coarea_add_plugin(expect SOURCES expect.cpp)
