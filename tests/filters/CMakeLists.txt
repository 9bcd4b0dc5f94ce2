sluice_add_tests(filters sluice_filters)
target_sources(filters_tests PRIVATE samples.cpp solids.cpp)
