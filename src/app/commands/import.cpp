#include "app/commands/import.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <future>

#include "analytics/statistics.hpp"
#include "app/analytics_stores.hpp"
#include "app/commands/workbench.hpp"
#include "app/import_parts.hpp"
#include "base/csv.hpp"
#include "base/text.hpp"
#include "transfer/export/export.hpp"
#include "transfer/spool.hpp"

namespace curto::commands {
namespace {

using namespace std::chrono_literals;
using transfer::Importer;
using transfer::ImportSummary;
using transfer::RowReport;

// The rest are on standard output alone.
constexpr std::int64_t kSkipsTold = 100;

Error unreadable(int cause) {
  return {.kind = ErrorKind::invalid, .message = "It cannot be read.", .cause = std::generic_category().message(cause)};
}

// A file, or a copy of what a pipe gave, since an import reads it more than once.
class Input {
 public:
  Status open(const std::string& name, const std::filesystem::path& spool_folder) {
    file_ = Descriptor(name == "-" ? dup(STDIN_FILENO) : ::open(name.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat facts{};
    if (!file_ || fstat(file_.get(), &facts) != 0) return unreadable(errno);
    if (S_ISREG(facts.st_mode)) return check_size(facts.st_size);

    transfer::Spool& copy = copy_.emplace(spool_folder);
    std::string piece(transfer::kMaxRowBytes, '\0');
    for (ssize_t size = 0; (size = read(file_.get(), piece.data(), piece.size())) != 0;) {
      Status kept = size < 0 ? unreadable(errno) : copy.append(std::string_view(piece).substr(0, size));
      if (kept) kept = check_size(copy.size());
      if (!kept) return kept;
    }
    return {};
  }

  [[nodiscard]] transfer::ReadBytes bytes() const {
    if (copy_) return std::bind_front(&transfer::Spool::read, &*copy_);
    return transfer::bytes_of(file_.get());
  }

 private:
  // Whatever curto has written, it must be able to read back.
  [[nodiscard]] Status check_size(std::uint64_t size) const {
    if (size <= transfer::kMaxImportBytes) return {};
    std::array<char, 256> head{};
    const Result<std::size_t> count = bytes()(0, head);
    if (!count) return count.error();
    return transfer::is_export({head.data(), *count}) ? Status{} : transfer::import_too_large();
  }

  Descriptor file_;
  std::optional<transfer::Spool> copy_;
};

// Rows go to standard output as CSV, and all else to standard error.
class Printer {
 public:
  Status print_rows(std::string_view file, std::span<const RowReport> rows) {
    std::string text = std::exchange(header_, {});
    for (const RowReport& row : rows) {
      append_csv_row(text, {std::to_string(row.line), to_string(row.outcome), row.old_name, row.short_url,
                            row.destination, row.note});
      if (row.outcome != transfer::Outcome::skipped || ++skips_ > kSkipsTold) continue;
      tell(
          fmt::format("{}, line {}: {}{}{}", file, row.line, row.old_name, row.old_name.empty() ? "" : ": ", row.note));
    }
    const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
    return written ? Status{} : unavailable("Cannot write to standard output.");
  }

  void print_progress(std::string_view file, const ImportSummary& summary) {
    const auto now = std::chrono::steady_clock::now();
    if (now - shown_ < (is_terminal_ ? 500ms : 5s)) return;
    shown_ = now;
    fmt::print(stderr, "{}: {} of {} rows{}", file, summary.done(), summary.rows, is_terminal_ ? "\x1B[K\r" : "\n");
  }

  void print_summary(std::string_view file, const ImportSummary& summary, bool dry_run) {
    if (skips_ > kSkipsTold) tell("Standard output has the other rows that were skipped.");
    skips_ = 0;
    tell(fmt::format("{} ({}): {} {}{}, {} already there, {} skipped.", file, summary.kind, summary.imported,
                     dry_run ? "to import" : "imported",
                     summary.disabled > 0 ? fmt::format(" ({} disabled)", summary.disabled) : "", summary.existing,
                     summary.skipped));
    for (const std::string& note : summary.notes) tell(note);
    if (dry_run) tell("This was a dry run: no link was made.");
  }

 private:
  void tell(std::string_view line) const { fmt::print(stderr, "{}{}\n", is_terminal_ ? "\x1B[K" : "", line); }

  std::string header_ = "line,outcome,old,short_url,long_url,note\r\n";
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point shown_ = std::chrono::steady_clock::now();
  std::int64_t skips_ = 0;
};

Status run_through(Importer& importer, std::string_view file, Printer& printer) {
  for (Result<bool> more = true; !more || *more; more = importer.survey()) {
    if (!more) return more.error();
    printer.print_progress(file, importer.summary());
  }
  for (;;) {
    const Result<std::vector<RowReport>> rows = importer.step();
    if (!rows) {
      Error error = rows.error();
      error.message +=
          fmt::format(" {} rows are done, and the same command goes on from there.", importer.summary().done());
      return error;
    }
    if (Status printed = printer.print_rows(file, *rows); !printed || rows->empty()) return printed;
    printer.print_progress(file, importer.summary());
  }
}

Error about(std::string_view file, Error error) {
  const bool names_option = error.field == "encoding" || error.field == "dates";
  error.message =
      fmt::format("{}: {}{}", file, error.message, names_option ? fmt::format(" See --{}.", error.field) : "");
  return error;
}

Result<ExitStatus> import_files(const Settings& settings, const Arguments& arguments) {
  const Result<transfer::ReadOptions> read = transfer::parse_read_options(
      arguments["--encoding"], arguments["--dates"], arguments["--site"], arguments.has("--no-passwords"));
  if (!read) return read.error();
  const transfer::ImportOptions options{.read = *read,
                                        .spool_folder = spool_folder(settings),
                                        .dry_run = arguments.has("--dry-run"),
                                        .whole_install = !arguments.has("--workspace")};
  const Result<std::unique_ptr<Workbench>> opened = Workbench::open(settings);
  if (!opened) return opened.error();
  Workbench& bench = **opened;
  const Result<Principal> principal =
      bench.accounts.keys.operator_in(arguments.find("--workspace").value_or(std::string(kDefaultWorkspace)));
  if (!principal) return principal.error();

  std::optional<StatisticsStore> store;
  std::optional<Statistics> statistics;
  const auto open_statistics = [&]() -> Result<Statistics*> {
    if (statistics) return &*statistics;
    Result<StatisticsStore> found = open_statistics_store(settings, system_clock());
    if (!found) return found.error();
    const StatisticsStore& kept = store.emplace(std::move(*found));
    return &statistics.emplace(kept.runs(), *kept.database);
  };

  Printer printer;
  ExitStatus status = ExitStatus::done;
  const std::string names = arguments["FILE"];
  for (std::string_view rest = names; !rest.empty();) {
    const std::string name(take_until(rest, '\0'));
    const std::string_view shown = name == "-" ? std::string_view("standard input") : name;
    Input input;
    if (const Status readable = input.open(name, options.spool_folder); !readable)
      return about(shown, readable.error());
    Importer importer(import_parts(bench.url, bench.stores, bench.domains, bench.accounts.policies, bench.writes,
                                   system_clock(), open_statistics),
                      *principal, input.bytes(), options);
    if (const Status ran = run_through(importer, shown, printer); !ran) return about(shown, ran.error());
    printer.print_summary(shown, importer.summary(), options.dry_run);
    if (importer.summary().skipped > 0) status = ExitStatus::partly_done;
  }
  return status;
}

// A server on the same machine has its redirects to answer.
Result<ExitStatus> import_in_background(const Settings& settings, const Arguments& arguments) {
  std::packaged_task task([&] { return import_files(settings, arguments); });
  start_thread("import", Priority::background, std::ref(task)).join();
  return task.get_future().get();
}

}  // namespace

void add_import(Commands& commands) {
  commands.push_back(
      {"import",
       "Import another shortener's links, and print old and new side by side.",
       {{"FILE", "One or more. The kind of each is recognised. - is standard input.", Takes::required_values},
        {"--workspace", "Made if it is absent. By default `default`, or those that curto's own export names."},
        {"--dry-run", "Report what would happen, and make no link.", Takes::nothing},
        {"--encoding", "For a file that is not UTF-8, such as windows-1252."},
        {"--dates", "day-first or month-first, for dates such as 03/04/2025."},
        {"--site", "The old site's URL, for destinations that are only a path."},
        {"--no-passwords", "States that a link had no password, where the file leaves that in doubt.", Takes::nothing}},
       import_in_background});
}

}  // namespace curto::commands
