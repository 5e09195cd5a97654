find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(curto_tests ${test_sources})
curto_group_by_folder(curto_tests ${test_sources})
target_include_directories(curto_tests PRIVATE unit)
target_link_libraries(curto_tests PRIVATE curto_core GTest::gmock_main rapidcheck rdkafka)
