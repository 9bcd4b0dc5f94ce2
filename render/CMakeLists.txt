set(components CommonCore CommonDataModel IOImage RenderingContext2D RenderingContextOpenGL2
  RenderingCore RenderingFreeType RenderingGridAxes RenderingOpenGL2 RenderingVolume
  RenderingVolumeOpenGL2)
find_package(VTK 9.5 QUIET COMPONENTS ${components})
if(NOT VTK_FOUND)
  message(STATUS "Drawing needs VTK 9.5: building without sluice view and sluice render")
  return()
endif()
list(TRANSFORM components PREPEND VTK::)

sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} render)

# Compiles the files as one, in the current folder's target: their headers take longer than they do.
function(sluice_compile_together target group)
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()

add_library(sluice_render SHARED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_compile_together(sluice_render scene ${sources})
file(GLOB sources CONFIGURE_DEPENDS vtk/*.cpp)
sluice_compile_together(sluice_render vtk ${sources})
target_link_libraries(sluice_render
  PUBLIC sluice_filters
  PRIVATE sluice_vtk_bridge fmt::fmt ${components})
target_compile_options(sluice_render PRIVATE $<$<CONFIG:Release>:-O1>)
vtk_module_autoinit(TARGETS sluice_render MODULES ${components})
