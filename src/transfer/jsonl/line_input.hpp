#pragma once

#include <optional>

#include "transfer/import/text_input.hpp"
#include "transfer/jsonl/lines.hpp"

namespace curto::transfer::jsonl {

// The lines of an export between its opening and its closing. Several exports may follow each other in one file.
class LineInput {
 public:
  explicit LineInput(TextInput& text) : text_(text) {}

  // False at the end. An error is a fault of the whole file.
  // Without `wants_links`, it need not give the lines of links and their clicks.
  Result<bool> advance(bool wants_links = true);

  // An error here is a fault of this line alone.
  Result<Line>& line() { return line_; }
  [[nodiscard]] std::int64_t number() const { return number_; }
  [[nodiscard]] std::size_t size() const { return spelled_.size(); }

 private:
  TextInput& text_;
  std::string spelled_;
  Result<Line> line_ = Line{};
  std::int64_t number_ = 0;
  bool is_open_ = false;
};

}  // namespace curto::transfer::jsonl
