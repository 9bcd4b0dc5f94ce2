add_library(smooth SHARED smooth.cpp)
target_include_directories(smooth PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(smooth PUBLIC sluice_data)
sluice_add_kernels(smooth smooth.kernels.cpp)
