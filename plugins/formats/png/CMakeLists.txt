coarea_add_plugin(png SOURCES png.cpp LIBRARIES coarea-oiio)
