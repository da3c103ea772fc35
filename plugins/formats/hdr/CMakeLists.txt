coarea_add_plugin(hdr SOURCES hdr.cpp LIBRARIES coarea-oiio)
