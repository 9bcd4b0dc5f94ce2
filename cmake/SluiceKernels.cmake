# sluice_add_kernels(<target> <file>...)
#
# Compiles kernel files for every enabled device. The CPU's code goes into <target> itself. Each
# other device gets the library <target>_<device>, whose file lies beside the target's with the
# device's name added (libmine.so, libmine.cuda.so) and is loaded when a kernel is first needed.
function(sluice_add_kernels target)
  target_sources(${target} PRIVATE ${ARGN})
  foreach(device IN LISTS SLUICE_MODULE_DEVICES)
    set(module ${target}_${device})
    if(NOT TARGET ${module})
      add_library(${module} SHARED)
      target_link_libraries(${module} PUBLIC ${target} sluice_algorithms_${device})
      set_target_properties(${module} PROPERTIES OUTPUT_NAME ${target}.${device})
    endif()
    foreach(source IN LISTS ARGN)
      # A source has one language in a folder, so each device compiles a file that includes it.
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
      set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${device}/${name}.${SLUICE_${device}_EXTENSION})
      cmake_path(GET wrapper PARENT_PATH folder)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${folder} OUTPUT_VARIABLE included)
      file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"${included}\"\n")
      target_sources(${module} PRIVATE ${wrapper})
      # nvcc wraps a worklet in a class that keeps state per file, yet lets the linker merge the
      # wrappers of a header's worklet across files, which then call through null pointers. A name
      # for each file's wrappers keeps them apart.
      string(MAKE_C_IDENTIFIER ${name} identifier)
      set_property(SOURCE ${wrapper} APPEND PROPERTY COMPILE_OPTIONS
        $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-D__nv_dl_tag=__nv_dl_tag_${identifier}>)
    endforeach()
  endforeach()
endfunction()
