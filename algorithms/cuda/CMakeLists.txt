file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_library(sluice_algorithms_cuda SHARED ${sources})
set_target_properties(sluice_algorithms_cuda PROPERTIES OUTPUT_NAME sluice_algorithms.cuda)
target_link_libraries(sluice_algorithms_cuda PUBLIC sluice_algorithms PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(sluice_algorithms_cuda PUBLIC
  $<$<COMPILE_LANGUAGE:CUDA>:SLUICE_COMPILING_FOR_CUDA>)
target_compile_options(sluice_algorithms_cuda PUBLIC ${SLUICE_NVCC_OPTIONS})
