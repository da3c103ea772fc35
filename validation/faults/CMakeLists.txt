# Estimators that are wrong on purpose. They are built only by the target `faults`, into a folder
# that is searched only if COAREA_PLUGIN_PATH names it.
add_custom_target(faults)
add_dependencies(tests faults)
foreach(name cone nee tracer)
  coarea_add_plugin(faulty-${name} SOURCES faulty_${name}.cpp LIBRARIES coarea::kit
                    FOLDER ${PROJECT_BINARY_DIR}/faults)
  add_dependencies(faults plugin-faulty-${name})
endforeach()
