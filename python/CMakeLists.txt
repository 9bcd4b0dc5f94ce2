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

function(sluice_add_extension target name)
  nanobind_add_module(${target} NB_SUPPRESS_WARNINGS NB_DOMAIN sluice ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${SLUICE_PACKAGE_DIR})
endfunction()

find_package(TBB REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
sluice_add_extension(sluice_python_core _core ${sources})
target_link_libraries(sluice_python_core PRIVATE sluice_nodes TBB::tbb)
set_source_files_properties(core/module.cpp PROPERTIES
  COMPILE_DEFINITIONS SLUICE_VERSION="${PROJECT_VERSION}")
target_compile_options(nanobind-static PRIVATE -w)

# The stub is made from the declarations that the built module finds.
set(stub ${SLUICE_PACKAGE_DIR}/_filters.pyi)
add_custom_command(OUTPUT ${stub}
  COMMAND ${CMAKE_COMMAND} -E env --unset=SLUICE_PLUGIN_PATH PYTHONPATH=${PROJECT_BINARY_DIR}/python
    ${Python_EXECUTABLE} -B -P ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py ${stub}
  DEPENDS sluice_python_core sluice_filters sluice_io_nodes write_stub.py sluice/_declarations.py)
add_custom_target(sluice_python ALL DEPENDS ${stub})
install(FILES ${stub} DESTINATION ${SLUICE_INSTALL_PACKAGE_DIR})

if(TARGET sluice_vtk_bridge)
  find_package(VTK QUIET COMPONENTS CommonCore CommonDataModel WrappingPythonCore)
endif()
if(TARGET sluice_vtk_bridge AND TARGET VTK::WrappingPythonCore)
  sluice_add_extension(sluice_python_vtk_bridge _vtk_bridge vtk_bridge.cpp)
  target_link_libraries(sluice_python_vtk_bridge PRIVATE sluice_vtk_bridge VTK::WrappingPythonCore)
  add_dependencies(sluice_python sluice_python_vtk_bridge)
endif()
