# A project of its own, since libFuzzer needs clang. It compiles data/ and the parsers with the
# sanitizers, and takes the other layers from the ordinary build. Use it through ./run.
cmake_minimum_required(VERSION 3.25)
project(SluiceFuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
include(${root}/io/Dependencies.cmake)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB sources CONFIGURE_DEPENDS ${root}/data/*.cpp ${root}/io/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/io/(nodes|vtk|tables|isolated)/|/write_[a-z]+.cpp|/series.cpp")
add_library(parsers STATIC ${sources})
target_include_directories(parsers PUBLIC ${root}/build/include)
target_link_libraries(parsers PUBLIC ${SLUICE_IO_DEPENDENCIES}
  ${root}/build/lib/libsluice_filters.so ${root}/build/lib/libsluice_algorithms.so)
target_precompile_headers(parsers PRIVATE <algorithm> <filesystem> <functional> <map> <mutex> <set>
  <fmt/format.h>)

foreach(parser legacy xml ply stl obj volume ensight)
  add_executable(${parser} fuzz.cpp)
  target_compile_definitions(${parser} PRIVATE PARSER=parse_${parser})
  target_link_libraries(${parser} PRIVATE parsers)
endforeach()
