# Finds the toolchains of the devices beside the CPU, and lists them in SLUICE_MODULE_DEVICES.

set(SLUICE_MODULE_DEVICES "")

if(SLUICE_WITH_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
endif()
if(SLUICE_WITH_CUDA AND CMAKE_CUDA_COMPILER)
  # Left alone, nvcc takes whichever g++ is first on PATH.
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 90)
    else()
      set(CMAKE_CUDA_ARCHITECTURES native)
    endif()
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  list(APPEND SLUICE_MODULE_DEVICES cuda)
  set(SLUICE_cuda_EXTENSION cu)
  set(SLUICE_NVCC_OPTIONS
    "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr;--fmad=false>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off>")
endif()

if(SLUICE_WITH_KOKKOS)
  find_package(Kokkos 4 CONFIG QUIET)
endif()
if(SLUICE_WITH_KOKKOS AND NOT TARGET Kokkos::kokkos)
  # Debian ships Kokkos 3 within Trilinos, with a CMake configuration that does not load.
  find_path(SLUICE_TRILINOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos)
  find_library(SLUICE_TRILINOS_KOKKOS trilinos_kokkoscore
    PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  if(SLUICE_TRILINOS_INCLUDE_DIR AND SLUICE_TRILINOS_KOKKOS)
    add_library(Kokkos::kokkos SHARED IMPORTED)
    set_target_properties(Kokkos::kokkos PROPERTIES
      IMPORTED_LOCATION ${SLUICE_TRILINOS_KOKKOS}
      INTERFACE_INCLUDE_DIRECTORIES ${SLUICE_TRILINOS_INCLUDE_DIR})
  endif()
endif()

if(TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_library_type Kokkos::kokkoscore TYPE)
endif()
if(NOT SLUICE_WITH_KOKKOS OR NOT TARGET Kokkos::kokkos)
  message(STATUS "The kokkos device is not built")
elseif(kokkos_library_type STREQUAL STATIC_LIBRARY)
  # Each of our libraries would get a Kokkos runtime of its own.
  message(WARNING "The kokkos device is not built: it needs a Kokkos with BUILD_SHARED_LIBS=ON")
else()
  list(APPEND SLUICE_MODULE_DEVICES kokkos)
  # Otherwise Kokkos itself sends the files to the compiler that it needs.
  if(Kokkos_COMPILE_LANGUAGE STREQUAL CUDA)
    set(SLUICE_kokkos_EXTENSION cu)
  else()
    set(SLUICE_kokkos_EXTENSION cpp)
  endif()
endif()
