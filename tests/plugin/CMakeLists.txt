# in_paraview.py has a command of its own: plugin/paraview/run-test.
if(TARGET sluice_python_vtk_classes)
  sluice_add_python_tests(plugin)
  set_property(TEST plugin APPEND PROPERTY
    ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
endif()
