if(TARGET sluice_python)
  sluice_add_python_tests(python)
endif()
