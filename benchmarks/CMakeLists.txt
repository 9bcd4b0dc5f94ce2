set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)

add_library(sluice_bench_harness STATIC harness.cpp)
target_include_directories(sluice_bench_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sluice_bench_harness PUBLIC sluice_algorithms fmt::fmt)

add_custom_target(benchmarks)

# A suite that `./dev bench NAME` runs. Its target is NAME_bench.
function(sluice_add_benchmark name)
  add_executable(${name}_bench ${ARGN})
  set_target_properties(${name}_bench PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(${name}_bench PRIVATE sluice_bench_harness)
  add_dependencies(benchmarks ${name}_bench)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
