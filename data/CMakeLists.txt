sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} data)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sluice_data SHARED ${sources})
target_link_libraries(sluice_data PUBLIC sluice_algorithms PRIVATE fmt::fmt)
