coarea_add_plugin(work-ledger SOURCES work_ledger.cpp LIBRARIES coarea::kit)
