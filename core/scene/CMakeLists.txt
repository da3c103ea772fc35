add_library(coarea-scene SHARED
  accelerator.cpp camera.cpp coverage.cpp possible_paths.cpp scene.cpp scene_reader.cpp shapes.cpp
  solid.cpp wavelength.cpp)
add_library(coarea::scene ALIAS coarea-scene)
target_include_directories(coarea-scene PUBLIC include)
target_compile_definitions(coarea-scene PRIVATE COAREA_EMBREE=${embree_VERSION_MAJOR})
target_link_libraries(coarea-scene PUBLIC coarea::core PRIVATE embree)
