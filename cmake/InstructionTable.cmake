# warpgauge_instruction_table(TARGET) assembles data/instructions.csv for each real architecture, and
# links the cubins into TARGET as microbench/compute/table_cubins.hpp declares them. The driver would
# take a quarter of a minute to assemble them at run time.
if(CMAKE_SCRIPT_MODE_FILE)
  file(ARCHIVE_CREATE OUTPUT ${CUBIN}.gz PATHS ${CUBIN} FORMAT raw COMPRESSION GZip)
  return()
endif()

function(warpgauge_instruction_table target)
  set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  foreach(word native all all-major)
    string(TOUPPER ${word} list)
    string(REPLACE "-" "_" list ${list})
    if(architectures STREQUAL word)
      set(architectures ${CMAKE_CUDA_ARCHITECTURES_${list}})
    endif()
  endforeach()
  list(FILTER architectures INCLUDE REGEX "^(7[5-9]|[89][0-9]|1[0-2][0-9])[af]?(-real)?$")
  list(TRANSFORM architectures REPLACE "[^0-9]+" "")
  list(REMOVE_DUPLICATES architectures)
  math(EXPR version "1000 * ${CUDAToolkit_VERSION_MAJOR} + 10 * ${CUDAToolkit_VERSION_MINOR}")

  foreach(number IN LISTS architectures)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/table_${number})
    set(code sm_${number})
    if(number GREATER_EQUAL 90)
      string(APPEND code a)
    endif()
    add_custom_command(OUTPUT ${file}.ptx DEPENDS warpgauge-table
      COMMAND warpgauge-table ${version} ${number} ${file}.ptx)
    add_custom_command(OUTPUT ${file}.cubin.gz BYPRODUCTS ${file}.cubin DEPENDS ${file}.ptx
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -cubin -arch=${code} ${file}.ptx -o ${file}.cubin
      COMMAND ${CMAKE_COMMAND} -DCUBIN=${file}.cubin -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    list(APPEND packed ${file}.cubin.gz)
    string(APPEND data "asm(R\"(.pushsection .rodata\nbegin_${number}: .incbin \"${file}.cubin.gz\"\n"
      "end_${number}: .popsection)\");\nextern \"C\" const char begin_${number}[], end_${number}[];\n")
    string(APPEND rows "{${number}, {begin_${number}, end_${number}}}, ")
  endforeach()
  file(CONFIGURE OUTPUT table_cubins.cpp @ONLY CONTENT "#include \"compute/table_cubins.hpp\"\n@data@
std::map<unsigned, std::string_view> warpgauge::packed_table_cubins() { return {@rows@}; }\n")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/table_cubins.cpp)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${packed}")
  target_sources(${target} PRIVATE ${source})
endfunction()
