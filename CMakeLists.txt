cmake_minimum_required(VERSION 3.25)
project(Sluice VERSION 0.1.0 DESCRIPTION "Fast visualization filters" LANGUAGES C CXX)

option(SLUICE_WITH_CUDA "Build the cuda device where there is an nvcc" ON)
option(SLUICE_WITH_KOKKOS "Build the kokkos device where Kokkos is found" ON)
option(SLUICE_WITH_VTK "Build the parts that need VTK where it is found" ON)
option(SLUICE_WITH_PYTHON "Build the Python package where nanobind is found" ON)
option(SLUICE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(SluiceSettings)
include(SluiceDevices)
include(SluiceKernels)

find_package(fmt REQUIRED)

add_subdirectory(algorithms)
add_subdirectory(data)
add_subdirectory(dataflow)
add_subdirectory(filters)
add_subdirectory(io)
add_subdirectory(cli)
if(SLUICE_WITH_PYTHON)
  add_subdirectory(python)
endif()

add_subdirectory(packaging)

# What is defined above this line is installed.
include(SluiceInstall)

if(SLUICE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples/custom_filter)
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
