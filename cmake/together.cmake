# Compiles each folder of a target's sources as one unit. Most of a short file's time, in the
# compiler and in clang-tidy, goes to its headers. Private names must then differ within a folder.
function(coarea_compile_together target)
  foreach(each IN ITEMS ${target} ${target}-avx2 ${target}-avx512)
    if(TARGET ${each})
      set_target_properties(${each} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
      # GCC takes an included source for a header.
      target_compile_options(${each} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endif()
  endforeach()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
