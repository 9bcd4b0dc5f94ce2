# What sluice_io links besides Sluice. The fuzzers, a project of their own, need the same.
find_package(EXPAT REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(libdeflate REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)

set(SLUICE_IO_DEPENDENCIES fmt::fmt FastFloat::fast_float nlohmann_json::nlohmann_json EXPAT::EXPAT
  libdeflate::libdeflate_shared LibLZMA::LibLZMA ZLIB::ZLIB ${LZ4_LIBRARY} ${CMAKE_DL_LIBS})
