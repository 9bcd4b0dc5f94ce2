find_package(VTK 9.1 QUIET COMPONENTS CommonCore CommonDataModel)
if(NOT VTK_FOUND)
  message(STATUS "VTK was not found: building without the bridge and the formats that need it")
  return()
endif()

add_library(sluice_vtk_bridge SHARED from_vtk.cpp to_vtk.cpp)
target_link_libraries(sluice_vtk_bridge PUBLIC sluice_data VTK::CommonCore VTK::CommonDataModel)
