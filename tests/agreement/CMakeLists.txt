if(TARGET sluice_io)
  sluice_add_python_tests(agreement)
endif()
