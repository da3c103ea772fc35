coarea_add_plugin(jpg SOURCES jpg.cpp LIBRARIES coarea-oiio)
