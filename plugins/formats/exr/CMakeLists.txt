find_package(OpenEXR 3.1 REQUIRED)
coarea_add_plugin(exr SOURCES channels.cpp exr.cpp reader.cpp replica_data.cpp rle_rows.cpp
                  LIBRARIES OpenEXR::OpenEXR OpenEXR::OpenEXRCore TBB::tbb)
coarea_compile_together(plugin-exr)
