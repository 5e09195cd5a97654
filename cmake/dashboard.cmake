# The dashboard, and the style and text of the visitors' pages, are built from web/ with npm. See docs/development.md.
find_program(npm npm REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
set(web_output ${PROJECT_BINARY_DIR}/dashboard)
set(web_install ${PROJECT_SOURCE_DIR}/scripts/lib/npm-install ${web})
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/* ${web}/tools/*)

# The list changes when a file is removed, which no other file's time would show.
file(CONFIGURE OUTPUT ${web_output}/sources.txt CONTENT "${web_sources}")
add_custom_command(OUTPUT ${web_output}/files.pack ${web_output}/visitors.json
  DEPENDS ${web_sources} ${web_output}/sources.txt ${web}/package.json ${web}/package-lock.json ${web}/tsconfig.json
  COMMAND ${web_install}
  COMMAND ${npm} run --silent build -- ${web_output}
  WORKING_DIRECTORY ${web} COMMENT "Building the dashboard" VERBATIM)
curto_embed(dashboard/files.pack ${web_output}/files.pack)
curto_embed(dashboard/visitors.json ${web_output}/visitors.json)

# Only tsc and editors need the API's types, so a change to the API rebuilds nothing.
add_custom_target(dashboard_types DEPENDS ${openapi_file}
  COMMAND ${web_install}
  COMMAND ${npm} run --silent types -- ${openapi_file}
  WORKING_DIRECTORY ${web} VERBATIM)
