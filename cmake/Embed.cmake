# warpgauge_embed(OUT FILE...) sets OUT to a generated source that holds each file's text, named
# as in src/base/embedded.hpp.
function(warpgauge_embed out)
  set(text "#include \"base/embedded.hpp\"\nnamespace warpgauge::embedded {\n")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${file} content)
    string(APPEND text "const std::string_view ${name} = R\"embedded(${content})embedded\";\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded.cpp CONTENT "@text@}\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${out} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PARENT_SCOPE)
endfunction()
