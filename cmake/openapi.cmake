# The API is described in a part for each area. They are merged into the one file that the binary serves.
find_program(jq jq REQUIRED)
file(GLOB openapi_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/api/openapi/*.json)
set(openapi_file ${PROJECT_BINARY_DIR}/openapi.json)
add_custom_command(OUTPUT ${openapi_file} DEPENDS ${openapi_parts} VERBATIM
  COMMAND ${jq} --compact-output --slurp "reduce .[] as $part ({}; . * $part)" ${openapi_parts} > ${openapi_file})
curto_embed(api/openapi.json ${openapi_file})
