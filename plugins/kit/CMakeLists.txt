# Optional helpers for plugins. Being static, they never tie one plugin's build to another's.
add_library(coarea-kit STATIC
  eye_paths.cpp hull.cpp intervals.cpp member_sum.cpp photon_path.cpp
  ray_integrator.cpp sobol.cpp stage.cpp)
add_library(coarea::kit ALIAS coarea-kit)
target_include_directories(coarea-kit PUBLIC include)
target_link_libraries(coarea-kit PUBLIC coarea::scene PRIVATE Boost::headers)
target_compile_options(coarea-kit INTERFACE -ffp-contract=fast)
set_target_properties(coarea-kit PROPERTIES CXX_VISIBILITY_PRESET hidden)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
coarea_add_test(kit SOURCES ${tests} LIBRARIES coarea::kit)
