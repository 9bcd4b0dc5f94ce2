find_package(Python 3.12 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 2.10 CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  message(STATUS "Python 3.12 with nanobind was not found: building without the Python package")
  return()
endif()

set(SLUICE_INSTALL_PACKAGE_DIR
  lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/sluice
  CACHE STRING "Where the Python package is installed, within the prefix")

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sluice
  sluice/*.py sluice/*.pyi sluice/py.typed)
foreach(name IN LISTS files)
  sluice_add_to_package(${CMAKE_CURRENT_SOURCE_DIR}/sluice/${name} ${name})
endforeach()
