if(NOT TARGET sluice_gui)
  return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test Widgets)

add_executable(gui_tests)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_compile_together(gui_tests tests ${sources})
target_link_libraries(gui_tests PRIVATE sluice_gui sluice_nodes sluice_io Qt6::Test GTest::gtest)
target_compile_options(gui_tests PRIVATE -O0)
add_dependencies(gui_tests sluice)
# The examples are found from the program's own folder.
sluice_link(${PROJECT_BINARY_DIR}/share ${PROJECT_BINARY_DIR}/tests/share)

# A display of its own, even on a desktop, whose pointer and focus would disturb the tests.
add_test(NAME gui
  COMMAND xvfb-run -a -s "-screen 0 1440x900x24" $<TARGET_FILE:gui_tests> --gtest_brief=1)
set_tests_properties(gui PROPERTIES ENVIRONMENT_MODIFICATION
  "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin;PYTHONPATH=set:${PROJECT_BINARY_DIR}/python")
