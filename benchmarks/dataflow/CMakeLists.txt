sluice_add_benchmark(dataflow dataflow.cpp process.cpp)
target_link_libraries(dataflow_bench PRIVATE sluice_dataflow)
add_dependencies(dataflow_bench sluice)

sluice_add_benchmark(scale scale.cpp process.cpp)
add_dependencies(scale_bench sluice)

if(TARGET sluice_vtk_bridge)
  set(components CommonCore CommonDataModel CommonExecutionModel FiltersCore FiltersStatistics)
  find_package(VTK REQUIRED COMPONENTS ${components})
  list(TRANSFORM components PREPEND VTK::)
  sluice_add_benchmark(blocks blocks.cpp)
  target_link_libraries(blocks_bench PRIVATE sluice_filters sluice_vtk_bridge ${components})
endif()
