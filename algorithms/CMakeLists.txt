find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} algorithms)

file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp)
add_library(sluice_algorithms SHARED ${sources})
target_include_directories(sluice_algorithms PUBLIC $<BUILD_INTERFACE:${SLUICE_INCLUDE_DIR}>)
target_compile_features(sluice_algorithms PUBLIC cxx_std_20)
target_link_libraries(sluice_algorithms PRIVATE TBB::tbb hwy::hwy fmt::fmt ${CMAKE_DL_LIBS})

# Results are the same on every device only if none of them fuses a multiply with an add.
target_compile_options(sluice_algorithms PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>")
# Worklets need hardware popcount.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(sluice_algorithms PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
  # Three widths of vector are worth their compile time; the variants in between are not.
  set(highway_definitions
    "HWY_DISABLED_TARGETS=(HWY_SSE2|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
  if(hwy_VERSION VERSION_LESS 1.3)
    set(highway_definitions HWY_DISABLED_TARGETS=HWY_SSE4)
  endif()
  target_compile_definitions(sluice_algorithms PRIVATE ${highway_definitions})
endif()

foreach(device IN LISTS SLUICE_MODULE_DEVICES)
  add_subdirectory(${device})
endforeach()

# GCC turns a choice between floating-point numbers into vector code only if nothing may trap.
set_source_files_properties(cpu/count_bins.cpp cpu/finite_extremes.cpp
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
