if(NOT TARGET sluice_vtk)
  return()
endif()

find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore FiltersStatistics)
sluice_add_benchmark(plugin plugin.cpp)
target_link_libraries(plugin_bench PRIVATE sluice_vtk sluice_vtk_bridge sluice_filters)
