find_package(GTest REQUIRED)
find_package(Python COMPONENTS Interpreter)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
# Tests spend longer in the compiler than running.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(sluice_test_support SHARED ${support})
target_include_directories(sluice_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sluice_test_support PUBLIC sluice_data GTest::gtest GTest::gmock)

# One GoogleTest program, NAME_tests, from the *_test.cpp files of the current folder.
function(sluice_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE sluice_test_support GTest::gtest_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# The test_*.py files of the current folder, which find the built programs and package.
function(sluice_add_python_tests name)
  if(Python_FOUND)
    add_test(NAME ${name}
      COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION
      PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin
      PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
