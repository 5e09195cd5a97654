#include "app/commands/export.hpp"

#include <fmt/core.h>

#include "app/analytics_stores.hpp"
#include "app/commands/workbench.hpp"
#include "store/account_store.hpp"
#include "transfer/export/export.hpp"

namespace curto::commands {
namespace {

Result<transfer::ExportRequest> read_request(Database& database, const Arguments& arguments) {
  const Result<transfer::ExportFormat> format = transfer::parse_export_format(arguments["--format"]);
  if (!format) return format.error();
  transfer::ExportRequest request{.format = *format, .role = Role::operator_};
  if (!arguments.has("--workspace")) return request;
  const std::string handle = arguments["--workspace"];
  const auto found =
      database.fetch([&](Connection& connection) { return account_store::find_by_handle(connection, handle); });
  if (!found) return found.error();
  if (!*found) return invalid("workspace", fmt::format("There is no workspace \"{}\".", handle));
  request.workspace = (*found)->id;
  return request;
}

Result<ExitStatus> write_all(const std::function<Result<std::string>()>& next_piece) {
  for (;;) {
    const Result<std::string> piece = next_piece();
    if (!piece) return piece.error();
    if (std::fwrite(piece->data(), 1, piece->size(), stdout) != piece->size() || std::fflush(stdout) != 0) {
      return unavailable("Cannot write to standard output.", std::generic_category().message(errno));
    }
    if (piece->empty()) return ExitStatus::done;
  }
}

Result<ExitStatus> export_links(const Settings& settings, const Arguments& arguments) {
  const Result<PublicUrl> url = public_url(settings, settings.listen);
  const Result<Stores> stores = url ? open_for_writing(settings) : url.error();
  if (!stores) return stores.error();
  Database& database = *stores->for_queries;
  if (const Status used = check_used(database, settings); !used) return used.error();
  const Result<transfer::ExportRequest> request = read_request(database, arguments);
  if (!request) return request.error();
  DomainDirectory domains(database, *url);
  if (const Status read = domains.start(); !read) return read.error();
  transfer::ExportSources sources{database, domains, *url, system_clock()};
  if (arguments.has("--no-statistics") || request->format == transfer::ExportFormat::nginx) {
    return write_all(transfer::start_export(sources, *request));
  }

  const Result<StatisticsStore> store = open_statistics_store(settings, system_clock());
  if (!store) return store.error();
  if (const Status counted = count_waiting_clicks(settings, *store, system_clock()); !counted) return counted.error();
  Statistics statistics(store->runs(), *store->database);
  sources.statistics = &statistics;
  return write_all(transfer::start_export(sources, *request));
}

}  // namespace

void add_export(Commands& commands) {
  commands.push_back({"export",
                      "Write the links to standard output.",
                      {{"--format", "jsonl, which has everything and is the default; csv; or nginx."},
                       {"--workspace", "Only this one. By default, the whole install."},
                       {"--no-statistics", "Leave the clicks out.", Takes::nothing}},
                      export_links});
}

}  // namespace curto::commands
