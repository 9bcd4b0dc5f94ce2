find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found: building without it")
  return()
endif()

# sluice_dataflow loads this by its name, under mpirun or srun only.
add_library(sluice_dataflow_mpi MODULE mpi_team.cpp)
set_target_properties(sluice_dataflow_mpi PROPERTIES OUTPUT_NAME sluice_dataflow.mpi)
target_compile_definitions(sluice_dataflow_mpi PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
target_link_libraries(sluice_dataflow_mpi PRIVATE sluice_dataflow MPI::MPI_C)
