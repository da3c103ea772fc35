set(family branches.cpp hourglasses.cpp routes.cpp seeds.cpp)
coarea_add_plugin(hourglass LANES SOURCES hourglass.cpp ${family} LIBRARIES coarea::kit)
coarea_add_test(hourglass SOURCES hourglasses_test.cpp ${family} LIBRARIES coarea::kit)
