add_library(sluice_algorithms_kokkos SHARED device.cpp memory.cpp)
if(SLUICE_kokkos_EXTENSION STREQUAL cu)
  set_source_files_properties(device.cpp memory.cpp PROPERTIES LANGUAGE CUDA)
  target_compile_options(sluice_algorithms_kokkos PUBLIC ${SLUICE_NVCC_OPTIONS})
endif()
set_target_properties(sluice_algorithms_kokkos PROPERTIES OUTPUT_NAME sluice_algorithms.kokkos)
target_link_libraries(sluice_algorithms_kokkos PUBLIC sluice_algorithms Kokkos::kokkos)
target_compile_definitions(sluice_algorithms_kokkos PUBLIC SLUICE_COMPILING_FOR_KOKKOS)

# On a host space, the CPU's vector kernels run on Kokkos's threads.
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  target_sources(sluice_algorithms_kokkos PRIVATE
    ../cpu/classify.cpp ../cpu/count_bins.cpp ../cpu/finite_extremes.cpp)
  target_link_libraries(sluice_algorithms_kokkos PRIVATE hwy::hwy)
  target_compile_definitions(sluice_algorithms_kokkos PRIVATE ${highway_definitions})
endif()
