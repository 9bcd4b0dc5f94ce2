if(NOT TARGET sluice_python_vtk_bridge)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
sluice_add_extension(python_bench _direct_calls direct_calls.cpp)
target_link_libraries(python_bench PRIVATE sluice_filters)
set_target_properties(python_bench PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} EXCLUDE_FROM_ALL ON)
add_dependencies(benchmarks python_bench sluice_python)

file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/python
  CONTENT "#!/bin/sh
export PYTHONPATH='${CMAKE_CURRENT_BINARY_DIR}:${PROJECT_BINARY_DIR}/python'
exec '${Python_EXECUTABLE}' '${CMAKE_CURRENT_SOURCE_DIR}/through_python.py' \"$@\"
"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)
