find_package(PNG 1.6 REQUIRED)
coarea_add_plugin(png SOURCES png.cpp png_file.cpp LIBRARIES coarea-format-common PNG::PNG)
target_include_directories(plugin-png PRIVATE $<TARGET_PROPERTY:coarea-kit,INTERFACE_INCLUDE_DIRECTORIES>)
coarea_compile_together(plugin-png)
