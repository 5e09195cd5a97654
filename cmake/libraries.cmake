find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
pkg_check_modules(packaged REQUIRED IMPORTED_TARGET
  sqlite3 hiredis libcrypto libsodium icu-uc icu-i18n
  libmaxminddb re2 yaml-cpp libzstd prometheus-cpp-core libqrencode libpng libpsl libxxhash zlib)
find_library(csv csv REQUIRED)
find_library(cctz cctz REQUIRED)

add_library(curto_libraries INTERFACE)
target_link_libraries(curto_libraries INTERFACE
  Threads::Threads Boost::headers Boost::json spdlog::spdlog CLI11::CLI11 tomlplusplus::tomlplusplus
  PkgConfig::packaged ${cctz} ${csv} resolv)

# These are loaded by name when first called: see src/base/late_library.hpp.
pkg_check_modules(late REQUIRED libpq rdkafka libcurl)
target_include_directories(curto_libraries SYSTEM INTERFACE ${late_INCLUDE_DIRS})
foreach(path IN LISTS late_LINK_LIBRARIES)
  cmake_path(GET path STEM name)
  string(TOUPPER ${name} name)
  file(REAL_PATH ${path} path)
  string(REGEX MATCH "[^/]+\\.so\\.[0-9]+" soname ${path})
  target_compile_definitions(curto_libraries INTERFACE CURTO_${name}="${soname}")
endforeach()

# A cache miss frees on one thread what another allocated, which is slow in the C library. Sanitizers bring their own.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  find_library(jemalloc jemalloc REQUIRED)
  target_link_libraries(curto_libraries INTERFACE ${jemalloc})
endif()

# Debian 12's hiredis has no TLS.
pkg_check_modules(redis_tls QUIET IMPORTED_TARGET hiredis_ssl libssl)
if(redis_tls_FOUND)
  target_link_libraries(curto_libraries INTERFACE PkgConfig::redis_tls)
  target_compile_definitions(curto_libraries INTERFACE CURTO_REDIS_TLS)
endif()
