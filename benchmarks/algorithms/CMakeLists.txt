find_package(TBB REQUIRED)

add_library(algorithms_jobs SHARED workload.cpp)
target_link_libraries(algorithms_jobs PUBLIC sluice_algorithms)
sluice_add_kernels(algorithms_jobs jobs.kernels.cpp)

sluice_add_benchmark(algorithms main.cpp standard_peer.cpp)
target_link_libraries(algorithms_bench PRIVATE algorithms_jobs TBB::tbb)
foreach(device IN LISTS SLUICE_MODULE_DEVICES)
  add_dependencies(algorithms_bench algorithms_jobs_${device})
endforeach()

# Thrust comes with the CUDA toolkit, also for the CPU. The peers take long to compile, so only
# the target `benchmarks` builds them.
if(cuda IN_LIST SLUICE_MODULE_DEVICES)
  find_package(CUDAToolkit REQUIRED)
  target_sources(algorithms_bench PRIVATE thrust_peer.cpp cub_peer.cu)
  target_include_directories(algorithms_bench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(algorithms_bench PRIVATE SLUICE_HAS_CUDA_TOOLKIT)
  target_compile_options(algorithms_bench PRIVATE ${SLUICE_NVCC_OPTIONS})
endif()
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
