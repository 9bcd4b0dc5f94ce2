# Installs every program and library that has been defined so far, each at the place that it has in
# the build folder, and the CMake package. Libraries find each other by relative paths, so the tree
# can be moved; other projects' libraries are looked for where they were when it was built.

include(CMakePackageConfigHelpers)

# Builds what is installed, without the tests.
add_custom_target(installables)
if(TARGET sluice_python)
  add_dependencies(installables sluice_python)
endif()

function(sluice_list_targets folder result)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    sluice_list_targets(${subfolder} more)
    list(APPEND targets ${more})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Further arguments go to install(TARGETS).
function(sluice_install_binary target kind)
  get_target_property(folder ${target} ${kind}_OUTPUT_DIRECTORY)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE place)
  if(place MATCHES "^python/sluice(/.*)?$")
    set(place ${SLUICE_INSTALL_PACKAGE_DIR}${CMAKE_MATCH_1})
  elseif(place MATCHES "^(bin|lib|libexec)(/|$)")
    # Else CMake pads the path with empty entries, which stand for the working folder.
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  else()
    return()
  endif()
  file(RELATIVE_PATH way_to_libraries /prefix/${place} /prefix/lib)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${way_to_libraries})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} ${ARGN} ${kind} DESTINATION ${place})
  add_dependencies(installables ${target})
endfunction()

# What find_package(Sluice) gives: the VTK classes, and the libraries of these folders.
set(public_targets sluice_vtk)
foreach(folder algorithms data dataflow filters io)
  sluice_list_targets(${PROJECT_SOURCE_DIR}/${folder} targets)
  list(APPEND public_targets ${targets})
endforeach()
list(APPEND public_targets sluice_vtk)

sluice_list_targets(${PROJECT_SOURCE_DIR} targets)
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  get_target_property(is_optional ${target} EXCLUDE_FROM_ALL)
  if(is_optional)
    continue()
  elseif(type STREQUAL EXECUTABLE)
    sluice_install_binary(${target} RUNTIME)
  elseif(type STREQUAL SHARED_LIBRARY AND target IN_LIST public_targets)
    sluice_install_binary(${target} LIBRARY EXPORT Sluice INCLUDES DESTINATION include)
  elseif(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    sluice_install_binary(${target} LIBRARY)
  elseif(type STREQUAL INTERFACE_LIBRARY AND target IN_LIST public_targets)
    install(TARGETS ${target} EXPORT Sluice)
  endif()
endforeach()

configure_package_config_file(cmake/SluiceConfig.cmake.in cmake/SluiceConfig.cmake
  INSTALL_DESTINATION lib/cmake/Sluice NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(cmake/SluiceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT Sluice FILE SluiceTargets.cmake DESTINATION lib/cmake/Sluice)
install(FILES
  ${PROJECT_BINARY_DIR}/cmake/SluiceConfig.cmake
  ${PROJECT_BINARY_DIR}/cmake/SluiceConfigVersion.cmake
  cmake/SluiceDevices.cmake
  cmake/SluiceKernels.cmake
  DESTINATION lib/cmake/Sluice)

install(FILES LICENSE README.md DESTINATION share/doc/sluice)
install(DIRECTORY docs DESTINATION share/doc/sluice)
