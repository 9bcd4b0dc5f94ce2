# The jobs run without VTK, as on a bare GPU host. The peers are a module that is loaded if wanted.
file(GLOB jobs CONFIGURE_DEPENDS *_jobs.cpp)
sluice_add_benchmark(filters main.cpp inputs.cpp ${jobs})
target_link_libraries(filters_bench PRIVATE sluice_filters ${CMAKE_DL_LIBS})
set_target_properties(filters_bench PROPERTIES ENABLE_EXPORTS ON)
foreach(device IN LISTS SLUICE_MODULE_DEVICES)
  add_dependencies(benchmarks sluice_filters_${device})
endforeach()

if(TARGET sluice_vtk_bridge)
  set(components CommonCore CommonExecutionModel FiltersCore FiltersGeneral FiltersGeometry
    FiltersParallel FiltersStatistics FiltersVerdict ImagingStatistics)
  find_package(VTK REQUIRED COMPONENTS ${components})
  list(TRANSFORM components PREPEND VTK::)
  file(GLOB peers CONFIGURE_DEPENDS *_peers.cpp)
  add_library(sluice_bench_peers MODULE ${peers})
  target_link_libraries(sluice_bench_peers PRIVATE filters_bench sluice_vtk_bridge ${components})
  add_dependencies(benchmarks sluice_bench_peers)
endif()
