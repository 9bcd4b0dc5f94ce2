if(TARGET sluice-render)
  sluice_add_python_tests(render)
endif()
