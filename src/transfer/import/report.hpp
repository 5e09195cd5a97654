#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace curto::transfer {

enum class Outcome : std::uint8_t {
  imported,
  existing,  // the workspace has this link already, as after an earlier run
  skipped,
};

constexpr std::string_view to_string(Outcome outcome) {
  return std::to_array<std::string_view>({"imported", "existing", "skipped"}).at(static_cast<std::size_t>(outcome));
}

// What became of one record: old and new side by side.
struct RowReport {
  std::int64_t line = 0;
  Outcome outcome = Outcome::imported;
  std::string old_name;
  // Empty for a row that was skipped, and in a dry run for a code or a domain that is still to be made.
  std::string short_url;
  std::string destination;
  // Why it was skipped, or what was changed or lost.
  std::string note;
};

struct ImportSummary {
  std::string kind;
  std::int64_t rows = 0;
  std::int64_t imported = 0;
  std::int64_t existing = 0;
  std::int64_t skipped = 0;
  // Of those imported.
  std::int64_t disabled = 0;
  std::vector<std::string> notes;

  [[nodiscard]] std::int64_t done() const { return imported + existing + skipped; }
};

}  // namespace curto::transfer
