coarea_add_plugin(jpeg SOURCES jpeg.cpp LIBRARIES coarea-oiio)
