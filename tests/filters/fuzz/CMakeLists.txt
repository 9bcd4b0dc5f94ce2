# A project of its own, since libFuzzer needs clang. It compiles the calculator with the sanitizers,
# and takes the rest from the ordinary build. Use it through ./run.
cmake_minimum_required(VERSION 3.25)
project(SluiceFuzzCalculator LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS ${root}/filters/calculator/*.cpp)
list(FILTER sources EXCLUDE REGEX "/node.cpp|kernels.cpp")
file(GLOB libraries ${root}/build/lib/libsluice_algorithms.so ${root}/build/lib/libsluice_data*.so
  ${root}/build/lib/libsluice_filters.so)
add_executable(calculator fuzz.cpp ${sources})
target_compile_options(calculator PRIVATE -O1 -gline-tables-only -fno-sanitize-recover=all
  -fsanitize=fuzzer,address,undefined -D_GLIBCXX_ASSERTIONS)
target_link_options(calculator PRIVATE -fsanitize=fuzzer,address,undefined)
target_include_directories(calculator PRIVATE ${root}/build/include)
# The kernels register themselves, so nothing names their library.
target_link_libraries(calculator PRIVATE -Wl,--no-as-needed ${libraries} fmt::fmt)
