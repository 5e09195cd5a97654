# Puts files inside the binary, where curto::resource(name) finds them. See src/base/resources.hpp.

function(curto_embed name path)
  set_property(GLOBAL APPEND PROPERTY curto_resource_names ${name})
  set_property(GLOBAL APPEND PROPERTY curto_resource_paths ${path})
endfunction()

function(curto_link_resources target)
  get_property(names GLOBAL PROPERTY curto_resource_names)
  get_property(paths GLOBAL PROPERTY curto_resource_paths)
  foreach(name path IN ZIP_LISTS names paths)
    string(MAKE_C_IDENTIFIER "curto_resource_${name}" symbol)
    string(APPEND definitions
      "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}: .incbin \"${path}\"\n${symbol}_end: .byte 0\n.popsection)\");\n"
      "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/embedded.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
#include "base/resources.hpp"
${definitions}
const std::vector<curto::Resource>& curto::all_resources() {
  static const std::vector<Resource> all{
${rows}  };
  return all;
}
]])
  target_sources(${target} PRIVATE ${source})
  # Link-time optimisation would move the table away from the labels that it points to.
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}" COMPILE_OPTIONS -fno-lto)
endfunction()
