if(TARGET sluice_io_vtk)
  sluice_add_python_tests(examples)
endif()
