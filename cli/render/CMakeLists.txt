add_executable(sluice-render main.cpp)
target_link_libraries(sluice-render PRIVATE sluice_terminal sluice_nodes sluice_render fmt::fmt)
target_compile_options(sluice-render PRIVATE $<$<CONFIG:Release>:-O1>)
