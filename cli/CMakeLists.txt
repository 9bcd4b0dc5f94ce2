find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sluice ${sources})
target_link_libraries(sluice PRIVATE
  sluice_nodes sluice_io CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
target_compile_definitions(sluice PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
# Nothing here loops over much data, and this halves the time to compile it.
target_compile_options(sluice PRIVATE $<$<CONFIG:Release>:-O1>)
