add_library(sluice_io_nodes SHARED read.cpp write.cpp)
target_link_libraries(sluice_io_nodes PUBLIC sluice_dataflow PRIVATE sluice_io fmt::fmt)

# Every built-in node. Nodes register themselves, so the linker must keep libraries that nothing
# refers to.
add_library(sluice_nodes INTERFACE)
target_link_libraries(sluice_nodes INTERFACE sluice_filters sluice_io_nodes)
target_link_options(sluice_nodes INTERFACE LINKER:--no-as-needed)
