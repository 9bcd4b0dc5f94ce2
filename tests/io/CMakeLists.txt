if(TARGET sluice_vtk_bridge)
  add_subdirectory(vtk)
endif()
