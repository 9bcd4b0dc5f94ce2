# Compiler settings and the layout of the build folder.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>")

# Headers sit beside their sources, and links in this folder give them the names <sluice/...>.
set(SLUICE_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)

function(sluice_link path link)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${path} ${link} SYMBOLIC)
endfunction()

# Makes `path`, a header or a folder of them, includable as <sluice/name>, here and once installed.
function(sluice_expose path name)
  sluice_link(${path} ${SLUICE_INCLUDE_DIR}/sluice/${name})
  if(IS_DIRECTORY ${path})
    install(DIRECTORY ${path}/ DESTINATION include/sluice/${name} FILES_MATCHING REGEX "\\.h(pp)?$")
    return()
  endif()
  # The header is installed with its folder. A copy would get past its `#pragma once`.
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(forwarder ${PROJECT_BINARY_DIR}/forwarders/${name})
  file(CONFIGURE OUTPUT ${forwarder} CONTENT "#include <sluice/${path}>\n")
  cmake_path(GET name PARENT_PATH folder)
  install(FILES ${forwarder} DESTINATION include/sluice/${folder})
endfunction()

# The Python package. An extension module joins it by having this as its output folder.
set(SLUICE_PACKAGE_DIR ${PROJECT_BINARY_DIR}/python/sluice)

# Makes the file at `path` a part of the Python package, as sluice/name, here and once installed.
function(sluice_add_to_package path name)
  sluice_link(${path} ${SLUICE_PACKAGE_DIR}/${name})
  cmake_path(GET name PARENT_PATH folder)
  cmake_path(GET name FILENAME name)
  install(FILES ${path} DESTINATION ${SLUICE_INSTALL_PACKAGE_DIR}/${folder} RENAME ${name})
endfunction()
