# A plugin that uses lanes is built once per instruction set, and the loader picks the widest
# build that the processor runs. Whole libraries, unlike objects linked together, cannot leak a
# wide copy of an inline function into code for an older processor.
set(COAREA_FLAGS_avx2 -march=haswell -maes -mtune=generic)
set(COAREA_FLAGS_avx512 -march=skylake-avx512 -mtune=generic)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(COAREA_WIDE_SETS avx2 avx512 CACHE STRING "Instruction sets built besides the portable one")
endif()

# coarea_add_plugin(NAME SOURCES file... [LIBRARIES target...] [FOLDER dir] [LANES])
# Builds FOLDER/NAME.so and, with LANES, FOLDER/SET/NAME.so for each wide instruction set.
# The target plugin-NAME builds them all.
function(coarea_add_plugin name)
  cmake_parse_arguments(arg "LANES" "FOLDER" "SOURCES;LIBRARIES" ${ARGN})
  if(NOT arg_FOLDER)
    set(arg_FOLDER ${COAREA_PLUGIN_FOLDER})
  endif()
  _coarea_add_module(plugin-${name} ${arg_FOLDER})
  if(arg_LANES)
    foreach(set IN LISTS COAREA_WIDE_SETS)
      _coarea_add_module(plugin-${name}-${set} ${arg_FOLDER}/${set})
      target_compile_options(plugin-${name}-${set} PRIVATE ${COAREA_FLAGS_${set}})
      set_target_properties(plugin-${name}-${set} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
      add_dependencies(plugin-${name} plugin-${name}-${set})
    endforeach()
  endif()
endfunction()

macro(_coarea_add_module target folder)
  add_library(${target} MODULE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE coarea::scene ${arg_LIBRARIES})
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endmacro()

# Builds every folder below `folder` that has a CMakeLists.txt into `output`.
function(coarea_add_plugin_folders folder output)
  set(COAREA_PLUGIN_FOLDER ${output})
  file(GLOB lists CONFIGURE_DEPENDS ${folder}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH plugin)
    add_subdirectory(${plugin})
  endforeach()
endfunction()
