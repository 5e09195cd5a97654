#include <fmt/format.h>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "model/code.hpp"
#include "transfer/export/writer.hpp"

namespace curto::transfer {
namespace {

std::string time_cell(const std::optional<Time>& time) { return time ? format_time(*time) : ""; }
std::string number_cell(std::optional<std::int64_t> number) { return number ? std::to_string(*number) : ""; }
std::string_view truth_cell(bool value) { return value ? "true" : "false"; }

std::string other_codes_cell(const WholeLink& whole) {
  std::vector<std::string> codes;
  for (const LinkCode& other : whole.other_codes) {
    if (other.name.domain == whole.link.name.domain) codes.push_back(encode_code(other.name.code));
  }
  return fmt::to_string(fmt::join(codes, " "));
}

class CsvWriter final : public ExportWriter {
 public:
  explicit CsvWriter(const ExportContext& context) : context_(context) {}

  Status begin(std::string& out) override {
    out.append(kCsvStart) +=
        "long_url,title,tags,status,created_at,starts_at,expires_at,clicks,max_clicks,redirect_type,forward_query,"
        "forward_path,has_password,has_rules,workspace\r\n";
    return {};
  }

  Result<bool> write(const Workspace& workspace, std::span<const WholeLink> page, std::string& out) override {
    std::vector<LinkId> ids;
    for (const WholeLink& whole : page) ids.push_back(whole.link.id);
    const Result<std::vector<std::int64_t>> totals =
        context_.statistics != nullptr ? context_.statistics->totals(workspace.id, ids) : std::vector<std::int64_t>{};
    if (!totals) return totals.error();

    for (std::size_t i = 0; i < page.size(); ++i) {
      const Link& link = page[i].link;
      if (link.deleted_at) continue;
      const LinkSettings& settings = link.settings;
      const std::string domain = context_.domain_name(link.name.domain);
      const auto clicks = totals->empty() ? std::nullopt : std::optional((*totals)[i] + link.imported_clicks);
      append_csv_row(
          out,
          {context_.url.short_url(link.name.code, domain), domain, link.name.code, other_codes_cell(page[i]),
           settings.destination, settings.title, fmt::to_string(fmt::join(settings.tags, "|")),
           to_string(link.status_at(context_.now)), format_time(link.created_at), time_cell(settings.starts_at),
           time_cell(settings.expires_at), number_cell(clicks), number_cell(settings.max_clicks),
           number_cell(settings.redirect_type), truth_cell(settings.forward_query), truth_cell(settings.forward_path),
           truth_cell(!settings.password_hash.empty()), truth_cell(!settings.rules.empty()), workspace.name});
    }
    return false;
  }

  Result<bool> end(std::string& /*out*/) override { return false; }

 private:
  const ExportContext& context_;
};

}  // namespace

std::unique_ptr<ExportWriter> make_csv_writer(const ExportContext& context) {
  return std::make_unique<CsvWriter>(context);
}

}  // namespace curto::transfer
