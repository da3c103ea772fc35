coarea_add_plugin(furnace SOURCES furnace.cpp laws.cpp materials.cpp
                  LIBRARIES coarea-known-answers Boost::headers)
coarea_add_test(furnace SOURCES laws_test.cpp laws.cpp materials.cpp LIBRARIES Boost::headers)
coarea_compile_together(plugin-furnace)
