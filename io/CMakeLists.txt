sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} io)

if(SLUICE_WITH_VTK)
  add_subdirectory(vtk)
endif()
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/nodes/CMakeLists.txt)
  add_subdirectory(nodes)
endif()
