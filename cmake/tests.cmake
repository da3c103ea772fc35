if(NOT COAREA_TOP_LEVEL)
  function(coarea_add_test)
  endfunction()
  return()
endif()

find_package(doctest REQUIRED)
enable_testing()

# Unit tests are built by the target `tests`, so that a plain build stays short.
add_custom_target(tests)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/doctest_main.cpp CONTENT
     "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
add_library(doctest-main STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/doctest_main.cpp)
target_link_libraries(doctest-main PUBLIC doctest::doctest)
target_compile_options(doctest-main PUBLIC -O1)

# coarea_add_test(NAME SOURCES file... [LIBRARIES target...])
function(coarea_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test-${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE doctest-main coarea::scene ${arg_LIBRARIES})
  set_target_properties(test-${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(tests test-${name})
  add_test(NAME ${name} COMMAND test-${name})
endfunction()
