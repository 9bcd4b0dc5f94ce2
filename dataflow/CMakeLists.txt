find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} dataflow)

file(GLOB sources CONFIGURE_DEPENDS *.cpp pieces/*.cpp)
add_library(sluice_dataflow SHARED ${sources})
target_link_libraries(sluice_dataflow
  PUBLIC sluice_data
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus Threads::Threads ${CMAKE_DL_LIBS})
# Nothing here loops over data, and this halves the time to compile it.
target_compile_options(sluice_dataflow PRIVATE $<$<CONFIG:Release>:-O1>)

if(SLUICE_WITH_MPI)
  add_subdirectory(mpi)
endif()
