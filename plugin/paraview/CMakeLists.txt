# The ParaView plugin. A project of its own, since it is built with the compiler and the libraries
# of the ParaView that loads it. It holds the first four layers, for the CPU.
cmake_minimum_required(VERSION 3.25)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
file(STRINGS ${root}/CMakeLists.txt version REGEX "^project")
string(REGEX MATCH "[0-9.]+" version ${version})
project(SluiceParaView VERSION ${version} LANGUAGES CXX)

set(PARAVIEW_VERSION 5.11 CACHE STRING "The version in the names of ParaView's libraries")

list(APPEND CMAKE_MODULE_PATH ${root}/cmake)
include(SluiceSettings)
include(SluiceKernels)
# ParaView looks for NAME/NAME.so, and the libraries lie beside that.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/Sluice)

find_package(fmt REQUIRED)
foreach(layer algorithms data dataflow filters)
  add_subdirectory(${root}/${layer} ${layer})
endforeach()
sluice_expose(${root}/io io)
sluice_expose(${root}/plugin/vtk vtk)

# find_package(ParaView) would ask for the development files of all that ParaView uses.
find_path(PARAVIEW_INCLUDE_DIR vtkPVPlugin.h PATH_SUFFIXES paraview-${PARAVIEW_VERSION} REQUIRED)
add_library(paraview INTERFACE)
target_include_directories(paraview SYSTEM INTERFACE ${PARAVIEW_INCLUDE_DIR})
target_link_libraries(paraview INTERFACE sluice_filters fmt::fmt)
foreach(module CommonCore CommonDataModel CommonExecutionModel FiltersCore RemotingCore
    RemotingClientServerStream sys)
  find_library(PARAVIEW_${module}_LIBRARY vtk${module}-pv${PARAVIEW_VERSION} REQUIRED)
  target_link_libraries(paraview INTERFACE ${PARAVIEW_${module}_LIBRARY})
endforeach()

# The nodes that run a stock filter are compiled once to declare them, and once to run them.
file(GLOB stock_nodes CONFIGURE_DEPENDS ${root}/io/vtk/filters/*_node.cpp)
add_library(stock_runners OBJECT ${stock_nodes})
target_compile_definitions(stock_runners PRIVATE SLUICE_IN_VTK_MODULE)
target_link_libraries(stock_runners PRIVATE paraview)

add_library(Sluice MODULE plugin.cpp panels.cpp stock_filters.cpp ${stock_nodes}
  ../vtk/algorithms.cpp ../vtk/exchange.cpp ../vtk/job.cpp
  ${root}/io/vtk/from_vtk.cpp ${root}/io/vtk/to_vtk.cpp
  ${root}/io/vtk/filters/run_algorithm.cpp ${root}/io/vtk/filters/surfaces.cpp)
set_target_properties(Sluice PROPERTIES PREFIX "")
target_compile_definitions(Sluice PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
target_link_libraries(Sluice PRIVATE paraview stock_runners)
# ParaView's macros end in a brace, where later VTK's want a semicolon.
target_compile_options(Sluice PRIVATE -Wno-pedantic)
target_link_options(Sluice PRIVATE LINKER:--no-undefined)

# These halve the time of the build.
foreach(target sluice_data sluice_dataflow sluice_filters Sluice)
  target_precompile_headers(${target} PRIVATE <algorithm> <any> <cmath> <filesystem> <functional>
    <map> <memory> <mutex> <set> <span> <variant> <fmt/format.h>)
endforeach()
