# sluice.vtk, made by VTK's own wrapping tools. They are called directly, since vtk_module_build
# would lay out and install the library in a way of its own.
find_package(Python 3.12 REQUIRED COMPONENTS Development.Module)

set(module _vtk_classes)
file(GLOB headers CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/../vtk/vtk*.h)
list(TRANSFORM headers REPLACE ".*/(.*)\\.h$" "\\1" OUTPUT_VARIABLE classes)
set(includes "-I$<JOIN:$<TARGET_PROPERTY:VTK::CommonCore,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
list(APPEND includes -I${CMAKE_CURRENT_SOURCE_DIR}/../vtk)

# Which class derives from which.
get_target_property(core_hierarchy VTK::FiltersCore INTERFACE_vtk_module_hierarchy)
get_target_property(statistics_hierarchy VTK::FiltersStatistics INTERFACE_vtk_module_hierarchy)
list(JOIN headers ";${module}\n" lines)
file(CONFIGURE OUTPUT headers.txt CONTENT "${lines};${module}\n")
add_custom_command(OUTPUT hierarchy.txt
  COMMAND VTK::WrapHierarchy "${includes}" -o hierarchy.txt headers.txt
    ${core_hierarchy} ${statistics_hierarchy}
  COMMAND ${CMAKE_COMMAND} -E touch hierarchy.txt
  DEPENDS ${headers} COMMAND_EXPAND_LISTS VERBATIM)

set(wrappers "")
set(all_wrappers "")
foreach(header class IN ZIP_LISTS headers classes)
  add_custom_command(OUTPUT ${class}Python.inc
    COMMAND VTK::WrapPython "${includes}" --types hierarchy.txt -o ${class}Python.inc ${header}
    DEPENDS ${header} hierarchy.txt COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND wrappers ${class}Python.inc)
  string(APPEND all_wrappers "#include \"${class}Python.inc\"\n")
endforeach()
# As one file, which spares reading VTK's and Python's headers for each.
file(CONFIGURE OUTPUT wrappers.cpp CONTENT "${all_wrappers}")

list(JOIN classes "\n" lines)
file(CONFIGURE OUTPUT classes.txt CONTENT
  "${module}\n${lines}\nDEPENDS\nvtkmodules.vtkFiltersCore\nvtkmodules.vtkFiltersStatistics\n")
add_custom_command(OUTPUT init.cpp
  COMMAND VTK::WrapPythonInit classes.txt init.cpp
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/classes.txt VERBATIM)

Python_add_library(sluice_python_vtk_classes MODULE WITH_SOABI
  ${CMAKE_CURRENT_BINARY_DIR}/wrappers.cpp init.cpp ${wrappers})
set_target_properties(sluice_python_vtk_classes PROPERTIES
  OUTPUT_NAME ${module} LIBRARY_OUTPUT_DIRECTORY ${SLUICE_PACKAGE_DIR})
target_include_directories(sluice_python_vtk_classes PRIVATE ../vtk)
target_compile_options(sluice_python_vtk_classes PRIVATE -w $<$<CONFIG:Release>:-O1>)
target_link_libraries(sluice_python_vtk_classes PRIVATE sluice_vtk VTK::WrappingPythonCore)
add_dependencies(sluice_python sluice_python_vtk_classes)

sluice_add_to_package(${CMAKE_CURRENT_SOURCE_DIR}/vtk.py vtk.py)
