find_file(COAREA_D3 d3.min.js PATH_SUFFIXES share/javascript/d3 REQUIRED
          DOC "D3 version 3, from libjs-d3")
find_file(COAREA_D3_NOTICE share/doc/libjs-d3/copyright REQUIRED DOC "The licence of COAREA_D3")
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB page CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_LIST_DIR}/page -DD3=${COAREA_D3}
          -DD3_NOTICE=${COAREA_D3_NOTICE} -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${page} ${COAREA_D3} ${COAREA_D3_NOTICE} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake VERBATIM)

file(GLOB report CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
target_sources(coarea-host PRIVATE ${report} ${embedded})
target_link_libraries(coarea-host PRIVATE Boost::headers pugixml::pugixml ZLIB::ZLIB)
