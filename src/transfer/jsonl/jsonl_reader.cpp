#include "transfer/jsonl/jsonl_reader.hpp"

#include "base/text.hpp"
#include "model/account.hpp"
#include "transfer/jsonl/line_input.hpp"

namespace curto::transfer {
namespace {

void fill(Record& record, jsonl::LinkLine& line) {
  record.workspace = std::move(line.workspace);
  record.domain = line.codes.front().domain;
  for (jsonl::Code& code : line.codes) {
    record.codes.push_back({std::move(code.code), code.is_alias});
    if (code.domain != record.domain) record.codes.back().domain = std::move(code.domain);
  }
  record.created_at = line.link.created_at;
  record.lost_protection = line.has_password && line.link.settings.password_hash.empty();
  record.link = std::move(line.link);
}

class JsonlReader final : public Reader {
 public:
  explicit JsonlReader(TextInput& text) : input_(text) {}

  Result<bool> next(Record& record) override {
    for (;;) {
      Result<bool> more = input_.advance();
      if (!more || !*more) return more;
      record.line = input_.number();
      Result<jsonl::Line>& line = input_.line();
      if (!line) {
        record.problem = line.error().message;
        return true;
      }
      if (auto* link = std::get_if<jsonl::LinkLine>(&*line)) {
        fill(record, *link);
        if (is_whole_install_ && record.workspace.empty()) record.workspace = kDefaultWorkspace;
        return true;
      }
      if (auto* erased = std::get_if<jsonl::ErasedLine>(&*line)) {
        record.is_erased = true;
        record.workspace = kDefaultWorkspace;
        record.domain = std::move(erased->code.domain);
        record.codes.push_back({std::move(erased->code.code), erased->code.is_alias});
        return true;
      }
      is_whole_install_ |= !std::holds_alternative<PeriodClicks>(*line);
    }
  }

  [[nodiscard]] std::string kind() const override { return "curto JSON Lines"; }

 private:
  jsonl::LineInput input_;
  // Only such a file lists workspaces or domains.
  bool is_whole_install_ = false;
};

}  // namespace

bool is_jsonl(std::string_view head) {
  // In any layout, since it may have passed through a tool such as jq. Read as other JSON, it would lose what guards
  // its links.
  std::string start(trim(head).substr(0, 200));
  std::erase_if(start, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  return (start.starts_with('{') || start.starts_with("[{")) && start.find(R"("type":"curto")") < start.find('}');
}

std::unique_ptr<Reader> read_jsonl(TextInput& text) { return std::make_unique<JsonlReader>(text); }

}  // namespace curto::transfer
