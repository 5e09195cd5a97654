# `cmake --install`, and the .deb that CPack makes of it. See docs/install.md.

set(docs share/doc/curto)
install(TARGETS curto DESTINATION bin)
install(FILES deploy/systemd/curto.service deploy/systemd/curto.socket DESTINATION lib/systemd/system)
install(FILES deploy/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME curto.conf)
install(DIRECTORY deploy DESTINATION share/curto PATTERN debian EXCLUDE PATTERN systemd EXCLUDE PATTERN __pycache__ EXCLUDE
  PATTERN .env EXCLUDE PATTERN *.py EXCLUDE)
install(PROGRAMS deploy/varnish/ship_clicks.py DESTINATION share/curto/deploy/varnish)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${docs})
install(DIRECTORY docs DESTINATION ${docs})
# For the links in those pages.
file(CREATE_LINK ../../curto/deploy ${PROJECT_BINARY_DIR}/deploy SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/deploy DESTINATION ${docs})

file(READ deploy/debian/copyright credits)
file(READ LICENSE licence)
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${credits}${licence}")
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${docs})
# Not among the docs, which slim images leave out.
install(FILES ${web_output}/licences.txt DESTINATION share/curto/licences RENAME dashboard.txt)
install(FILES /usr/share/doc/libcli11-dev/copyright DESTINATION share/curto/licences RENAME CLI11.txt OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/licences DESTINATION share/curto)

# Installs what `curto generate` prints, so that these files are always those of the binary beside them.
function(curto_install_generated kind path)
  set(file ${PROJECT_BINARY_DIR}/generated/${kind})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  install(CODE "execute_process(COMMAND env -i [[$<TARGET_FILE:curto>]] generate ${kind} --config /dev/null
    --data /var/lib/curto OUTPUT_FILE [[${file}]] COMMAND_ERROR_IS_FATAL ANY)")
  if(path MATCHES "\\.gz$")
    install(CODE "execute_process(COMMAND gzip -9nf [[${file}]] COMMAND_ERROR_IS_FATAL ANY)")
    string(APPEND file .gz)
  endif()
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  install(FILES ${file} DESTINATION ${folder} RENAME ${name})
endfunction()

curto_install_generated(settings share/curto/curto.toml)
curto_install_generated(manual share/man/man1/curto.1.gz)
curto_install_generated(bash share/bash-completion/completions/curto)
curto_install_generated(zsh share/zsh/vendor-completions/_curto)
curto_install_generated(fish share/fish/vendor_completions.d/curto.fish)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
# The holder that LICENSE names. The project has no address, so scripts/package lets a publisher give their own.
set(CPACK_PACKAGE_CONTACT "The curto authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "URL shortener with statistics and a dashboard")
set(CPACK_PACKAGE_DESCRIPTION "curto makes short links, redirects their visitors and counts the clicks.
It runs on SQLite on one machine, and on PostgreSQL and Redis in a cluster.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# With the libraries that are loaded late, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, passwd, tzdata, libcurl4 (>= 7.87), libpq5 (>= 14), librdkafka1 (>= 1.5)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "caddy | nginx")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/deploy/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
