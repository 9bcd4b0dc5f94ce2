find_package(EXPAT REQUIRED)
find_package(FastFloat REQUIRED)
find_package(libdeflate REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)

sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} io)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(nodes|vtk)/[^/]*$")
add_library(sluice_io SHARED ${sources})
target_link_libraries(sluice_io PUBLIC sluice_data PRIVATE
  sluice_filters fmt::fmt FastFloat::fast_float nlohmann_json::nlohmann_json EXPAT::EXPAT
  libdeflate::libdeflate_shared LibLZMA::LibLZMA ZLIB::ZLIB ${LZ4_LIBRARY} ${CMAKE_DL_LIBS})

if(SLUICE_WITH_VTK)
  add_subdirectory(vtk)
endif()
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/nodes/CMakeLists.txt)
  add_subdirectory(nodes)
endif()
