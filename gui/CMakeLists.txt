find_package(Qt6 6.9 QUIET COMPONENTS Svg Widgets)
if(NOT Qt6_FOUND)
  message(STATUS "Qt 6.9 was not found: building without sluice view")
  return()
endif()

sluice_expose(${CMAKE_CURRENT_SOURCE_DIR} gui)
add_compile_options($<$<CONFIG:Release>:-O1>)

# The window, for the program, its tests and its benchmark. model/ knows nothing of Qt.
add_library(sluice_gui SHARED)
foreach(group model widgets panels)
  file(GLOB sources CONFIGURE_DEPENDS ${group}/*.cpp)
  sluice_compile_together(sluice_gui ${group} ${sources})
endforeach()
file(GLOB sources CONFIGURE_DEPENDS *.cpp viewport/*.cpp)
sluice_compile_together(sluice_gui window ${sources})
file(GLOB resources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} resources/*)
qt_add_resources(sluice_gui resources PREFIX / FILES ${resources})
target_link_libraries(sluice_gui PUBLIC sluice_render Qt6::Widgets PRIVATE sluice_io Qt6::Svg fmt::fmt)
target_compile_definitions(sluice_gui PUBLIC QT_NO_KEYWORDS)

add_executable(sluice-view program/main.cpp)
target_link_libraries(sluice-view PRIVATE sluice_gui sluice_nodes)

# The empty window offers these.
sluice_link(${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/share/sluice/examples)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION share/sluice PATTERN output EXCLUDE)
