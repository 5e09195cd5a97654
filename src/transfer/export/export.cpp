#include "transfer/export/export.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "store/account_store.hpp"
#include "transfer/export/writer.hpp"
#include "transfer/jsonl/jsonl_reader.hpp"

namespace curto::transfer {
namespace {

constexpr std::array<std::string_view, 3> kFormatNames{"jsonl", "csv", "nginx"};
constexpr std::array kWriters{make_jsonl_writer, make_csv_writer, make_nginx_writer};

std::vector<Workspace> read_workspaces(Connection& connection, std::optional<WorkspaceId> only) {
  std::vector<Workspace> all;
  if (only) {
    if (std::optional<Workspace> found = account_store::find_workspace(connection, *only)) all.push_back(*found);
  }
  for (IdPage page{.limit = 1000}; !only; page.cursor = all.back().id) {
    const auto listed = account_store::list_workspaces(connection, page);
    if (listed.empty()) break;
    for (const account_store::WorkspaceSummary& summary : listed) all.push_back(summary.workspace);
  }
  // With its time, so that it meets none from another install.
  for (Workspace& each : all) {
    if (each.handle.empty()) each.handle = fmt::format("workspace-{}-{}", each.id, to_millis(each.created_at));
  }
  std::ranges::stable_partition(all, [](const Workspace& each) { return each.handle == kDefaultWorkspace; });
  return all;
}

class Export {
 public:
  Export(const ExportSources& sources, const ExportRequest& request)
      : context_{sources, request}, writer_(kWriters.at(static_cast<std::size_t>(request.format))(context_)) {}

  Result<std::string> next_piece() {
    std::string piece;
    while (stage_ != Stage::done && piece.size() < kPieceBytes) {
      if (const Status status = step(piece); !status) return status.error();
    }
    return piece;
  }

 private:
  enum class Stage : std::uint8_t { begin, read, write, end, done };

  Status step(std::string& out) {
    if (stage_ == Stage::begin) return begin(out);
    if (stage_ == Stage::read) return read_page();
    const bool in_page = stage_ == Stage::write;
    const Result<bool> more = in_page ? writer_->write(context_.workspaces[place_], page_, out) : writer_->end(out);
    if (!more) return more.error();
    if (!*more) stage_ = in_page ? Stage::read : Stage::done;
    return {};
  }

  Status begin(std::string& out) {
    stage_ = Stage::read;
    context_.now = context_.clock.now();
    const Status read = context_.database.read_snapshot([&](Connection& connection) {
      context_.workspaces = read_workspaces(connection, context_.workspace);
      for (const Domain& domain : domain_store::changed_since(connection, 0)) context_.all_domains[domain.id] = domain;
    });
    return read ? writer_->begin(out) : read;
  }

  Status read_page() {
    if (place_ == context_.workspaces.size()) {
      stage_ = Stage::end;
      return {};
    }
    if (!walk_) walk_.emplace(context_.workspaces[place_].id);
    Result<std::optional<std::vector<WholeLink>>> page = walk_->next(context_.database);
    if (!page) return page.error();
    if (!*page) {
      walk_.reset();
      ++place_;
      return {};
    }
    page_ = std::move(**page);
    // The same on every store.
    const auto spelled = [&](const LinkCode& code) {
      return std::pair(context_.domain_name(code.name.domain), code.name.code);
    };
    for (WholeLink& whole : page_) std::ranges::sort(whole.other_codes, {}, spelled);
    if (!page_.empty()) stage_ = Stage::write;
    return {};
  }

  ExportContext context_;
  std::unique_ptr<ExportWriter> writer_;
  Stage stage_ = Stage::begin;
  // Among the workspaces.
  std::size_t place_ = 0;
  std::optional<LinkWalk> walk_;
  std::vector<WholeLink> page_;
};

}  // namespace

Result<ExportFormat> parse_export_format(std::string_view text) {
  const auto format = text.empty() ? ExportFormat::jsonl : parse_name<ExportFormat>(kFormatNames, text);
  return format ? Result<ExportFormat>(*format) : invalid("format", "format must be jsonl, csv or nginx.");
}

bool is_export(std::string_view head) {
  return is_jsonl(head) || head.starts_with(kCsvStart) || head.starts_with(kNginxStart);
}

std::function<Result<std::string>()> start_export(const ExportSources& sources, const ExportRequest& request) {
  return [running = std::make_shared<Export>(sources, request)] { return running->next_piece(); };
}

}  // namespace curto::transfer
