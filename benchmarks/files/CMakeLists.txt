if(NOT TARGET sluice_vtk_bridge OR NOT TARGET sluice)
  return()
endif()

set(components CommonCore CommonDataModel IOLegacy IOXML)
find_package(VTK REQUIRED COMPONENTS ${components})
list(TRANSFORM components PREPEND VTK::)

sluice_add_benchmark(files files.cpp)
target_link_libraries(files_bench PRIVATE sluice_io sluice_filters sluice_vtk_bridge ${components})
target_compile_definitions(files_bench PRIVATE SLUICE_PROGRAM="$<TARGET_FILE:sluice>"
  PEER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/contour_with_vtk.py")
add_dependencies(files_bench sluice)
