# An installation and the build tree have one layout, and each is a CMake package. The program
# finds everything from its own place, so the folders under the prefix are fixed.
set(libraries core scene kit wide)
foreach(library IN LISTS libraries)
  set_target_properties(coarea-${library} PROPERTIES EXPORT_NAME ${library})
endforeach()
list(TRANSFORM libraries PREPEND coarea-)
install(TARGETS coarea ${libraries} EXPORT coarea
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
        INCLUDES DESTINATION include)
if(TARGET coarea-mpi)
  install(TARGETS coarea-mpi RUNTIME DESTINATION bin)
endif()
install(DIRECTORY core/include/ core/scene/include/ plugins/kit/include/ DESTINATION include)

get_property(plugins GLOBAL PROPERTY COAREA_SHIPPED_PLUGINS)
foreach(plugin IN LISTS plugins)
  get_target_property(folder ${plugin} LIBRARY_OUTPUT_DIRECTORY)
  file(RELATIVE_PATH destination ${PROJECT_BINARY_DIR} ${folder})
  file(RELATIVE_PATH to_libraries ${folder} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  set_target_properties(${plugin} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
  install(TARGETS ${plugin} LIBRARY DESTINATION ${destination})
endforeach()

install(DIRECTORY scenes validation DESTINATION share/coarea
        REGEX "/validation/(CMakeLists.txt|library-.*|faults|fixtures|fuzz|oracle|stored|tests)$" EXCLUDE
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY tools/templates DESTINATION share/coarea/tools)

# The plugin reference comes from the plugins that were built, so it cannot fall behind them.
set(reference ${PROJECT_BINARY_DIR}/plugins.md)
add_custom_command(OUTPUT ${reference}
  COMMAND ${CMAKE_COMMAND} -E env --unset=COAREA_PLUGIN_PATH
          $<TARGET_FILE:coarea> plugins --markdown > ${reference}
  DEPENDS coarea ${plugins} COMMENT "Writing the plugin reference" VERBATIM)
add_custom_target(plugin-reference ALL DEPENDS ${reference})
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/coarea)
install(DIRECTORY docs DESTINATION share/doc/coarea PATTERN plugins.md EXCLUDE)
install(FILES ${reference} DESTINATION share/doc/coarea/docs)

include(CMakePackageConfigHelpers)
set(package lib/cmake/coarea)
configure_file(cmake/coarea-config.cmake.in ${package}/coarea-config.cmake @ONLY)
configure_file(cmake/plugins.cmake ${package}/plugins.cmake COPYONLY)
write_basic_package_version_file(${package}/coarea-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
export(EXPORT coarea NAMESPACE coarea:: FILE ${PROJECT_BINARY_DIR}/${package}/coarea-targets.cmake)
install(EXPORT coarea NAMESPACE coarea:: FILE coarea-targets.cmake DESTINATION ${package})
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package}/ DESTINATION ${package}
        PATTERN coarea-targets.cmake EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The coarea maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "framework for research on light transport in fog and glass")
set(CPACK_PACKAGE_DESCRIPTION "A renderer whose estimators are plugins, the gates that check one
against another, and the headers and CMake package for building new ones.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What a new plugin needs in order to build. The shared libraries are added to this.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "cmake (>= 3.25), g++ (>= 4:12), make, libfmt-dev, libhwy-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")  # for the megakernel
include(CPack)
