cmake_minimum_required(VERSION 3.25)
project(@NAME@-plugin LANGUAGES CXX)

if(NOT TARGET coarea::kit)  # it is there already if this folder is among coarea's own plugins
  include(local.cmake OPTIONAL)
  find_package(coarea @VERSION@ REQUIRED)
endif()

coarea_add_plugin(@NAME@ @LANES@SOURCES @NAME@.cpp LIBRARIES coarea::kit)
