# The program finds its data at ../share/coarea. The build tree has links there, so that an edited
# scene needs no build.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/coarea)
foreach(folder scenes tools validation)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/coarea/${folder}
       SYMBOLIC)
endforeach()
