#include "api/export_endpoints.hpp"

#include "api/stream.hpp"
#include "transfer/export/export.hpp"

namespace curto::api {
namespace {

struct Download {
  std::string_view content_type;
  std::string_view disposition;
};

// In the order of ExportFormat.
constexpr auto kDownloads = std::to_array<Download>({
    {"application/jsonl", R"(attachment; filename="curto.jsonl")"},
    {"text/csv; charset=utf-8", R"(attachment; filename="curto.csv")"},
    {"text/plain; charset=utf-8", R"(attachment; filename="curto.map")"},
});

Result<http::Response> export_links(const Services& services, Database& primary, const Call& call) {
  const Result<transfer::ExportFormat> format = transfer::parse_export_format(call.query.text("format"));
  if (!format) return format.error();
  const Result<bool> with_statistics = call.query.flag("statistics", true);
  if (!with_statistics) return with_statistics.error();

  auto next_piece = transfer::start_export(
      {primary, services.domains, services.url, services.clock, *with_statistics ? &services.statistics : nullptr},
      {*format, call.principal.workspace, call.principal.role});
  // So that a store that is down gives a 503, and not a download that breaks.
  Result<std::string> first = next_piece();
  if (!first) return first.error();
  const Download& download = kDownloads.at(static_cast<std::size_t>(*format));
  http::Response response = http::make_response(200, download.content_type, "");
  response.add_header("Content-Disposition", download.disposition);
  stream_from(response, services.pool, [held = std::move(*first), next_piece = std::move(next_piece)]() mutable {
    return held.empty() ? next_piece() : std::exchange(held, {});
  });
  return response;
}

}  // namespace

void add_export_endpoints(Endpoints& endpoints, const Services& services, Database& primary) {
  endpoints.push_back({http::Method::get,
                       "/v1/export",
                       Role::viewer,
                       {"format", "statistics"},
                       Handler(std::bind_front(export_links, std::cref(services), std::ref(primary)))});
}

}  // namespace curto::api
