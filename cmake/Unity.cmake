# Compiles each folder's sources as one. Parsing the same headers again for every file and every
# architecture would be most of the build. So private names must be unique within a folder.

# warpgauge_by_folder(OUT SOURCE...) sets OUT to a generated source for each folder and language.
# CMake's own unity builds know CUDA only from 3.31 on.
function(warpgauge_by_folder out)
  set(units "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    cmake_path(GET source EXTENSION extension)
    list(APPEND units ${folder}${extension})
    string(APPEND text_of_${folder}${extension} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    file(CONFIGURE OUTPUT unity/${unit} CONTENT "${text_of_${unit}}" @ONLY)
  endforeach()
  list(TRANSFORM units PREPEND ${CMAKE_CURRENT_BINARY_DIR}/unity/)
  set(${out} ${units} PARENT_SCOPE)
endfunction()
