add_subdirectory(kit)
foreach(kind integrators gates formats)
  coarea_add_plugin_folders(${CMAKE_CURRENT_SOURCE_DIR}/${kind}
                            ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/coarea/${kind})
endforeach()
