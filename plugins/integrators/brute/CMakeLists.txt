coarea_add_plugin(brute SOURCES brute.cpp)
