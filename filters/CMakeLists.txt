# Each folder is a filter, whose header NAME/NAME.hpp users include as <sluice/filters/NAME.hpp>.
file(GLOB headers CONFIGURE_DEPENDS */*.hpp)
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  sluice_expose(${folder} filters/${name})
  if(header STREQUAL "${folder}/${name}.hpp")
    sluice_expose(${header} filters/${name}.hpp)
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS */*.kernels.cpp)
list(REMOVE_ITEM sources ${kernels})

add_library(sluice_filters SHARED ${sources})
target_link_libraries(sluice_filters PUBLIC sluice_dataflow PRIVATE fmt::fmt)
sluice_add_kernels(sluice_filters ${kernels})

# GCC turns rounding and choices between floating-point numbers into vector code only if nothing
# may trap.
set_property(SOURCE calculator/calculator.kernels.cpp common/means.kernels.cpp
  gradient/grid_gradient.kernels.cpp transform/transform.kernels.cpp warp/warp.kernels.cpp
  APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)
