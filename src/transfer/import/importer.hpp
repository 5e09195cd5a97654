#pragma once

#include <optional>
#include <vector>

#include "abuse/create_limiter.hpp"
#include "links/link_formatter.hpp"
#include "transfer/import/batch_writer.hpp"
#include "transfer/import/code_ranges.hpp"
#include "transfer/import/file_reader.hpp"
#include "transfer/import/record_checker.hpp"

namespace curto {
class Statistics;
}

namespace curto::transfer {

struct ExtrasTarget;

constexpr std::uint64_t kMaxImportBytes = std::uint64_t{4} << 30U;
Error import_too_large();

struct ImportOptions {
  ReadOptions read;
  // For temporary files.
  std::filesystem::path spool_folder;
  bool dry_run = false;
  // Links go to the workspaces that the file names. Only for an operator's command.
  bool whole_install = false;
  // Asked during the one long step, which brings in the statistics of curto's own export. An error ends it.
  std::function<Status()> go_on = [] { return Status{}; };
};

// One import, a short step at a time, so that its caller can show progress or stop. It blocks, and is for one thread
// at a time. What a step has written stays, and the same file again adds only what is missing.
class Importer {
 public:
  struct Parts {
    const PublicUrl& url;
    DomainDirectory& domains;
    PolicyService& policies;
    const LinkChecker& checker;
    const LinkFormatter& formatter;
    CreateLimiter& limiter;
    BatchWriter::Parts writer;
    // Only curto's own export needs them.
    std::function<Result<Statistics*>()> open_statistics;
  };

  Importer(const Parts& parts, Principal principal, ReadBytes bytes, ImportOptions options);

  // First this, for as long as it returns true. It reads the file through, so that a fault of the whole file stops the
  // import before anything is written.
  Result<bool> survey();
  // Then this, until it returns no rows. They come in the file's order, or range by range: see code_ranges.hpp.
  Result<std::vector<RowReport>> step();

  // Its notes are there once the last step is done.
  [[nodiscard]] const ImportSummary& summary() const { return summary_; }

 private:
  Status end_survey();
  Result<bool> deal();
  Result<std::optional<Entry>> next_entry(Time now);
  Result<std::vector<Entry>> read_batch();
  Status admit(std::span<Entry> entries);
  Status ration(std::span<Entry> entries);
  Status screen(std::span<Entry> entries) const;
  RowReport report(Entry& entry);
  Status finish();
  Status with_extras(FunctionRef<Status(TextInput&, const ExtrasTarget&)> work);

  Parts parts_;
  Principal principal_;
  ReadBytes bytes_;
  ImportOptions options_;
  std::optional<FileReader> file_;
  CodeSample sample_;
  std::optional<CodeRanges> ranges_;
  bool has_ended_ = false;
  Scratch scratch_;
  RecordChecker checker_;
  BatchWriter writer_;
  ImportSummary summary_;
  bool met_rate_limit_ = false;
};

}  // namespace curto::transfer
