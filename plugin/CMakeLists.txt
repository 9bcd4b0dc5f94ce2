# The VTK classes, for C++ and Python. paraview/ is a project of its own.
set(components CommonCore CommonDataModel CommonExecutionModel FiltersCore FiltersStatistics)
find_package(VTK 9.4 QUIET COMPONENTS ${components} OPTIONAL_COMPONENTS WrappingPythonCore)
if(NOT VTK_FOUND)
  message(STATUS "The VTK classes need VTK 9.4: building without them")
  return()
endif()
list(TRANSFORM components PREPEND VTK::)

sluice_expose(${CMAKE_CURRENT_SOURCE_DIR}/vtk vtk)

file(GLOB sources CONFIGURE_DEPENDS vtk/*.cpp)
add_library(sluice_vtk SHARED ${sources})
target_link_libraries(sluice_vtk PUBLIC sluice_dataflow ${components}
  PRIVATE sluice_nodes sluice_vtk_bridge)
# Nothing here loops over data.
target_compile_options(sluice_vtk PRIVATE $<$<CONFIG:Release>:-O1>)

if(TARGET sluice_python_vtk_bridge AND VTK_VERSION VERSION_GREATER_EQUAL 9.7)
  add_subdirectory(python)
endif()
