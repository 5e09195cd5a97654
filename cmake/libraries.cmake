find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
pkg_check_modules(packaged REQUIRED IMPORTED_TARGET
  sqlite3 libpq hiredis rdkafka libcurl libcrypto libsodium icu-uc icu-i18n
  libmaxminddb re2 yaml-cpp libzstd prometheus-cpp-core)
find_library(cctz cctz REQUIRED)

add_library(curto_libraries INTERFACE)
target_link_libraries(curto_libraries INTERFACE
  Threads::Threads Boost::headers Boost::json spdlog::spdlog CLI11::CLI11 tomlplusplus::tomlplusplus
  PkgConfig::packaged ${cctz})
