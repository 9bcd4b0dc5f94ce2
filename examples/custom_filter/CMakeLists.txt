add_library(blur SHARED blur.cpp)
target_include_directories(blur PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(blur PUBLIC sluice_data)
sluice_add_kernels(blur blur.kernels.cpp)
