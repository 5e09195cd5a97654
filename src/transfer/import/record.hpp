#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "model/link.hpp"
#include "transfer/import/read_options.hpp"

namespace curto::transfer {

// What a reader keeps of a row, and how deep it follows brackets or blocks.
constexpr std::size_t kMaxColumns = 256;
constexpr std::size_t kMaxDepth = 32;

struct RecordCode {
  // Decoded, without the slash that starts its path.
  std::string code;
  // False for one that curto generated, which matches only in its own case.
  bool is_alias = true;
  // Where it is not the record's, as for Bitly's generated code beside a custom one.
  std::optional<std::string> domain;
};

// What a reader makes of one row: a link as the file tells it. Nothing in it has been checked.
struct Record {
  // Where the row starts, from 1.
  std::int64_t line = 0;
  // What the file calls it, such as its old short URL. If empty, the report uses the first code.
  std::string label;
  // Set for a row that cannot become a link. It is reported, and the rest go on.
  std::string problem;
  // Sentences for the report, about this row.
  std::vector<std::string> notes;

  // A handle, from a file of a whole install. It counts only where the import is for the whole install too.
  std::string workspace;
  // Empty for the default one.
  std::string domain;
  // The first is the one that the link shows. With none, one is generated.
  std::vector<RecordCode> codes;
  // The time of the import, where the file has none.
  std::optional<Time> created_at;
  // In clear, from the few sources that give it so. A hash goes into the link's settings.
  std::string password;
  // The link was, or may have been, guarded by something that the file lacks. It arrives disabled.
  bool lost_protection = false;
  // It is no link, but a code of an erased workspace, which no link may get.
  bool is_erased = false;
  // All the rest. Its ID, workspace, creator, name and time of creation are the importer's to set.
  Link link;
};

// Reads one syntax. It knows nothing of the store, and its memory does not grow with the file.
class Reader {
 public:
  virtual ~Reader() = default;

  // Fills `record`, which comes empty. False at the end. An error is a fault of the whole file, and names its line.
  // A file is read to its end once before anything is written, so such a fault leaves the store as it was.
  virtual Result<bool> next(Record& record) = 0;

  // Such as "Bitly CSV". Some readers know it only after their first record.
  [[nodiscard]] virtual std::string kind() const = 0;
  // Sentences for the report, about the whole file. Asked for at its end.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
  // The order that the file's own dates show, at its end. An error if they are ambiguous.
  [[nodiscard]] virtual Result<DateOrder> date_order() const { return DateOrder::unknown; }
};

// A fault of the whole file. `option` is the one that settles it, as the API spells it.
inline Error bad_file(std::string message, std::string option = "file") {
  return invalid(std::move(option), std::move(message));
}

}  // namespace curto::transfer
