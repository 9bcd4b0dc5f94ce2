find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# What sluice-render needs too.
set(shared_sources console.cpp option_parser.cpp reference.cpp)
list(TRANSFORM shared_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_library(sluice_terminal STATIC ${shared_sources})
target_link_libraries(sluice_terminal PRIVATE sluice_dataflow CLI11::CLI11 fmt::fmt)
target_compile_options(sluice_terminal PRIVATE $<$<CONFIG:Release>:-O1>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${shared_sources})
add_executable(sluice ${sources})
target_link_libraries(sluice PRIVATE
  sluice_terminal sluice_nodes sluice_io CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
target_compile_definitions(sluice PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
# Nothing here loops over much data, and this halves the time to compile it.
target_compile_options(sluice PRIVATE $<$<CONFIG:Release>:-O1>)
if(TARGET sluice_dataflow_mpi)
  add_dependencies(sluice sluice_dataflow_mpi)
endif()
