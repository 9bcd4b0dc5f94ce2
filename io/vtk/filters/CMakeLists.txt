# A node's file is compiled twice: for its declaration without VTK, and for the module with it.
file(GLOB nodes CONFIGURE_DEPENDS *_node.cpp)
target_sources(sluice_io PRIVATE stock_filter.cpp surfaces.cpp)
target_sources(sluice_io_nodes PRIVATE ${nodes})

if(TARGET sluice_io_vtk)
  set(components FiltersCore)
  find_package(VTK REQUIRED COMPONENTS ${components})
  list(TRANSFORM components PREPEND VTK::)
  add_library(sluice_stock_filters OBJECT run_algorithm.cpp ${nodes})
  target_compile_definitions(sluice_stock_filters PRIVATE SLUICE_IN_VTK_MODULE)
  target_link_libraries(sluice_stock_filters
    PUBLIC sluice_io sluice_filters sluice_vtk_bridge fmt::fmt ${components})
  target_link_libraries(sluice_io_vtk PRIVATE sluice_stock_filters)
endif()
