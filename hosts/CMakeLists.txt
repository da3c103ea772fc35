file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)

file(GLOB common CONFIGURE_DEPENDS common/*.cpp)
list(FILTER common EXCLUDE REGEX "_test\\.cpp$")
add_library(coarea-host STATIC ${common})
target_include_directories(coarea-host PUBLIC .)
target_compile_definitions(coarea-host PUBLIC COAREA_VERSION="${PROJECT_VERSION}")
target_link_libraries(coarea-host PUBLIC coarea::kit PRIVATE TBB::tbb)
include(common/report/report.cmake)

file(GLOB_RECURSE commands CONFIGURE_DEPENDS coarea/*.cpp)
list(FILTER commands EXCLUDE REGEX "_test\\.cpp$")
add_executable(coarea ${commands})
target_link_libraries(coarea PRIVATE coarea-host Boost::program_options)
find_package(pugixml REQUIRED)
target_link_libraries(coarea PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml yaml-cpp)

coarea_add_test(host SOURCES ${tests} LIBRARIES coarea-host)
