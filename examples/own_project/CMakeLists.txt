# A project of its own, which uses an installed Sluice and adds a filter to it.
cmake_minimum_required(VERSION 3.25)
project(Clamp LANGUAGES CXX)

find_package(Sluice 0.1 REQUIRED)

add_library(clamp SHARED clamp.cpp)
target_link_libraries(clamp PUBLIC sluice_dataflow)
sluice_add_kernels(clamp clamp.kernels.cpp)

add_executable(demo demo.cpp)
target_link_libraries(demo PRIVATE clamp sluice_filters)
