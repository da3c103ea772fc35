add_library(coarea-format-common INTERFACE)
target_include_directories(coarea-format-common INTERFACE ..)

# OpenImageIO loads hundreds of libraries, so only the plugins that need it link this target.
find_package(OpenImageIO REQUIRED)
# Debian's package lists an OpenCV include folder that need not exist.
foreach(target OpenImageIO::OpenImageIO OpenImageIO::OpenImageIO_Util)
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  list(FILTER folders EXCLUDE REGEX "opencv")
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
endforeach()

add_library(coarea-oiio STATIC oiio.cpp picture.cpp)
target_link_libraries(coarea-oiio
  PUBLIC coarea::core coarea-format-common PRIVATE OpenImageIO::OpenImageIO)
set_target_properties(coarea-oiio PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

find_package(assimp REQUIRED)
add_library(coarea-mesh STATIC gltf.cpp mesh.cpp polygon.cpp)
target_link_libraries(coarea-mesh PUBLIC coarea::core coarea-format-common PRIVATE assimp::assimp)
set_target_properties(coarea-mesh PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
