find_package(VTK 9.1 QUIET COMPONENTS CommonCore CommonDataModel)
if(NOT VTK_FOUND)
  message(STATUS "VTK was not found: building without the bridge and the formats that need it")
  return()
endif()

add_library(sluice_vtk_bridge SHARED from_vtk.cpp to_vtk.cpp)
target_link_libraries(sluice_vtk_bridge PUBLIC sluice_data VTK::CommonCore VTK::CommonDataModel)

set(components CommonExecutionModel IOEnSight IOExodus IOGeometry IOHDF IOImage IOParallel
  hdf5 netcdf tiff zlib)
find_package(VTK 9.4 QUIET COMPONENTS ${components})
if(NOT VTK_FOUND)
  message(STATUS "The formats that VTK reads need its version 9.4: building without them")
  return()
endif()
list(TRANSFORM components PREPEND VTK::)

add_library(sluice_vtk_session OBJECT formats/session.cpp formats/settle.cpp)
target_link_libraries(sluice_vtk_session PUBLIC sluice_io sluice_vtk_bridge fmt::fmt ${components})

# sluice_io loads this by its name, when a file needs it.
file(GLOB sources CONFIGURE_DEPENDS formats/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(session|settle).cpp$")
add_library(sluice_io_vtk MODULE ${sources})
set_target_properties(sluice_io_vtk PROPERTIES OUTPUT_NAME sluice_io.vtk)
target_link_libraries(sluice_io_vtk PRIVATE sluice_filters sluice_vtk_session)

# And it starts this, from its own folder.
file(GLOB sources CONFIGURE_DEPENDS reader/*.cpp)
add_executable(sluice-vtk-reader ${sources})
set_target_properties(sluice-vtk-reader PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_link_libraries(sluice-vtk-reader PRIVATE sluice_vtk_session)
add_dependencies(sluice_io_vtk sluice-vtk-reader)
