# The furnace gate links this too.
add_library(coarea-known-answers STATIC known_answers/known_answers.cpp)
target_include_directories(coarea-known-answers PUBLIC known_answers)
target_link_libraries(coarea-known-answers PUBLIC coarea::scene PRIVATE coarea::kit)
set_target_properties(coarea-known-answers PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

coarea_add_plugin(analytic SOURCES analytic.cpp truth.cpp
                  LIBRARIES coarea-known-answers Boost::headers)
coarea_add_test(analytic SOURCES truth_test.cpp truth.cpp LIBRARIES Boost::headers)
