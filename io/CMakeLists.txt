include(Dependencies.cmake)

sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} io)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(nodes|vtk)/[^/]*$")
add_library(sluice_io SHARED ${sources})
target_link_libraries(sluice_io PUBLIC sluice_data PRIVATE sluice_filters ${SLUICE_IO_DEPENDENCIES})

if(SLUICE_WITH_VTK)
  add_subdirectory(vtk)
endif()
add_subdirectory(nodes)
add_subdirectory(vtk/filters)
if(TARGET sluice_io_vtk)
  add_dependencies(sluice_io_nodes sluice_io_vtk)
endif()
