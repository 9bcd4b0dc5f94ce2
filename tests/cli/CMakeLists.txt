add_library(sluice_test_plugin MODULE plugin.cpp)
target_link_libraries(sluice_test_plugin PRIVATE sluice_dataflow)
set_target_properties(sluice_test_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/plugins)

sluice_add_python_tests(cli)
