#include "analytics/history/history_reader.hpp"
#include "store/erased_codes.hpp"
#include "transfer/export/writer.hpp"
#include "transfer/jsonl/lines.hpp"

namespace curto::transfer {
namespace {

// The default workspace goes without saying, and so does the only one of an export.
std::string handle_in_file(const ExportContext& context, const Workspace& workspace) {
  return context.workspace || workspace.handle == kDefaultWorkspace ? "" : workspace.handle;
}

class JsonlWriter final : public ExportWriter {
 public:
  explicit JsonlWriter(const ExportContext& context) : context_(context) {}

  Status begin(std::string& out) override {
    jsonl::append_line(out, jsonl::Opening{});
    if (context_.workspace) return {};
    std::map<WorkspaceId, std::string> handles;
    for (const Workspace& workspace : context_.workspaces) {
      handles[workspace.id] = handle_in_file(context_, workspace);
      // An import makes that one anyway.
      const bool is_as_made = workspace.handle == kDefaultWorkspace && workspace.name == kDefaultWorkspace;
      if (!is_as_made) jsonl::append_line(out, jsonl::WorkspaceLine{workspace.handle, workspace.name});
    }
    std::map<std::string_view, const Domain*> by_name;
    for (const auto& [id, domain] : context_.all_domains) {
      if (!domain.is_default()) by_name[domain.name] = &domain;
    }
    for (const auto& [name, domain] : by_name)
      jsonl::append_line(out, jsonl::DomainLine{handles[domain->workspace], *domain});
    return {};
  }

  Result<bool> write(const Workspace& workspace, std::span<const WholeLink> page, std::string& out) override {
    if (context_.statistics != nullptr && std::exchange(workspace_, workspace.id) != workspace.id) {
      history_.emplace(*context_.statistics, workspace.id);
    }
    for (PeriodClicks period; place_ < page.size();) {
      if (out.size() >= kPieceBytes) return true;
      if (!std::exchange(is_link_written_, true)) jsonl::append_line(out, to_line(workspace, page[place_]));
      const Result<bool> has_period = history_ ? history_->next(page[place_].link.id, period) : false;
      if (!has_period) return has_period.error();
      if (*has_period) {
        jsonl::append_line(out, period);
      } else {
        ++place_;
        is_link_written_ = false;
      }
    }
    place_ = 0;
    return false;
  }

  Result<bool> end(std::string& out) override {
    if (!context_.workspace) {
      Result<bool> more = write_erased(out);
      if (!more || *more) return more;
    }
    jsonl::append_line(out, jsonl::Closing{});
    return false;
  }

 private:
  // Last, so that they include the codes of a workspace that was erased while its links were being written.
  Result<bool> write_erased(std::string& out) {
    std::optional<std::vector<erased_codes::Found>> found;
    LinkId after = 0;
    const Status read = context_.database.read_snapshot([&](Connection& connection) {
      after = passed_;
      found = erased_codes::read_next(connection, after);
    });
    if (!read) return read.error();
    if (!found) return false;
    passed_ = after;
    // The same on every store.
    std::ranges::sort(*found, {}, [&](const erased_codes::Found& each) {
      return std::tuple(each.id, context_.domain_name(each.code.name.domain), each.code.name.code);
    });
    for (const auto& [id, code] : *found) {
      jsonl::append_line(out,
                         jsonl::ErasedLine{{context_.domain_name(code.name.domain), code.name.code, code.is_alias}});
    }
    return true;
  }

  [[nodiscard]] jsonl::LinkLine to_line(const Workspace& workspace, const WholeLink& whole) const {
    jsonl::LinkLine line{handle_in_file(context_, workspace), {}, whole.link};
    Link& link = line.link;
    line.codes.push_back({context_.domain_name(link.name.domain), link.name.code, link.is_alias});
    for (const auto& [name, is_alias] : whole.other_codes)
      line.codes.push_back({context_.domain_name(name.domain), name.code, is_alias});

    // Whether or not the sweep has come by.
    const std::optional<Time> deleted_at = std::exchange(link.deleted_at, std::nullopt);
    link.status = link.status_at(context_.now);
    link.deleted_at = deleted_at;
    line.has_password = !link.settings.password_hash.empty();
    if (context_.role < Role::owner) link.settings.password_hash.clear();
    if (link.warning && context_.role != Role::operator_) link.warning->detail.clear();
    return line;
  }

  const ExportContext& context_;
  WorkspaceId workspace_ = 0;
  std::optional<HistoryReader> history_;
  // In the page.
  std::size_t place_ = 0;
  bool is_link_written_ = false;
  // In the search for erased codes.
  LinkId passed_ = 0;
};

}  // namespace

std::unique_ptr<ExportWriter> make_jsonl_writer(const ExportContext& context) {
  return std::make_unique<JsonlWriter>(context);
}

}  // namespace curto::transfer
