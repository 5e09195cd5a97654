# Other presets only compile the fuzzers, so that they keep up with the code.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
if(NOT CURTO_FUZZ)
  add_library(curto_fuzzers OBJECT entry.cpp ${fuzzers})
  target_link_libraries(curto_fuzzers PRIVATE curto_core)
  return()
endif()

# The parsers alone, since all of curto takes long to build with coverage and sanitizers.
set(parsers
  abuse/reputation/canonical_url abuse/reputation/feed_lines abuse/reputation/feed_reader
  abuse/reputation/safe_browsing_reply
  analytics/log/click_batch analytics/runs/counts analytics/runs/tally analytics/runs/visitor_sketch
  base/crypto base/gzip base/ip_address base/log base/metrics base/pool_gauges base/text base/thread base/time
  base/trace base/worker_pool
  http/client_address http/problem http/query http/request http/response
  model/code model/destination model/link model/rules model/rules_json
  model/path_forwarding model/query_forwarding model/registrable_domain
  model/special_hosts model/unicode
  model/url model/url_host
  analytics/history/history_writer analytics/runs/leaders analytics/runs/ledger analytics/runs/names
  analytics/reports/snapshot analytics/runs/page_format analytics/runs/run_scan analytics/runs/run_writer
  model/account model/domain model/moderation
  net/request_parser
  transfer/jsonl/line_input transfer/jsonl/jsonl_reader transfer/jsonl/parse_lines
  transfer/import/cells transfer/import/csv_reader transfer/import/csv_rows transfer/import/csv_shape
  transfer/import/dates transfer/import/file_reader transfer/import/json_reader transfer/import/nginx_reader
  transfer/import/recognise transfer/import/redirect_rules_reader transfer/import/sources transfer/import/sql_reader
  transfer/import/sql_tokens transfer/import/table_reader transfer/import/text_input)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
add_library(curto_parsers STATIC ${parsers})
target_include_directories(curto_parsers PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(curto_parsers PUBLIC curto_libraries)

foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  add_executable(${name} entry.cpp ${source})
  target_link_libraries(${name} PRIVATE curto_parsers -fsanitize=fuzzer)
endforeach()
