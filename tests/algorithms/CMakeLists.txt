# The suites in kernel files are compiled once per device. main.cpp loads those that can run here.
file(GLOB suites CONFIGURE_DEPENDS *.kernels.cpp)
add_library(algorithms_suites SHARED kernel_test.cpp)
target_link_libraries(algorithms_suites PUBLIC sluice_test_support)
sluice_add_kernels(algorithms_suites ${suites})

add_executable(algorithms_tests main.cpp buffer_test.cpp custom_filter_test.cpp)
target_link_libraries(algorithms_tests PRIVATE algorithms_suites blur)
add_test(NAME algorithms COMMAND algorithms_tests --gtest_brief=1)

if(TARGET sluice_algorithms_kokkos)
  add_executable(kokkos_host_tests kokkos_host_test.cpp)
  if(SLUICE_kokkos_EXTENSION STREQUAL cu)
    set_source_files_properties(kokkos_host_test.cpp PROPERTIES LANGUAGE CUDA)
  endif()
  target_link_libraries(kokkos_host_tests PRIVATE sluice_algorithms_kokkos GTest::gtest)
  add_test(NAME kokkos_host COMMAND kokkos_host_tests --gtest_brief=1)
endif()

sluice_add_python_tests(layers)
