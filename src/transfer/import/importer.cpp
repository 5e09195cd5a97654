#include "transfer/import/importer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.hpp"
#include "transfer/import/recognise.hpp"
#include "transfer/jsonl/extras.hpp"
#include "transfer/jsonl/jsonl_reader.hpp"

namespace curto::transfer {
namespace {

constexpr std::int64_t kRowsInASurveyStep = 100'000;
// A commit on SQLite writes each page of an index that it touched, so it pays to touch them with many rows.
constexpr std::size_t kCodesOnSqlite = 16'000;
// Each holds a lock, and PostgreSQL has a few thousand.
constexpr std::size_t kCodesOnPostgres = 1000;
constexpr std::size_t kBytesInABatch = 4 * std::size_t{1024} * 1024;
// Each takes tens of milliseconds to hash.
constexpr std::size_t kPasswordsInABatch = 20;
constexpr std::size_t kRowHashBytes = 12;

std::size_t text_bytes(const Entry& entry) {
  const LinkSettings& settings = entry.link.settings;
  std::size_t bytes =
      entry.report.old_name.size() + entry.report.destination.size() + entry.report.note.size() + settings.title.size();
  for (const std::string& tag : settings.tags) bytes += sizeof(std::string) + tag.size();
  return settings.rules.empty() ? bytes : bytes + to_text(settings.rules).size();
}

// A back end that is down is no row's fault, and stops the import.
Status apply_refusals(std::span<Entry* const> entries, std::span<const Status> outcomes) {
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i]) continue;
    const Error& error = outcomes[i].error();
    if (error.kind == ErrorKind::unavailable) return error;
    error.kind == ErrorKind::invalid ? entries[i]->refuse_destination(error.message) : entries[i]->skip(error.message);
  }
  return {};
}

}  // namespace

Error import_too_large() {
  return {
      .kind = ErrorKind::too_large,
      .message =
          "The file is larger than the limit of 4 GB. Import it in parts, or if curto wrote it, with `curto import`."};
}

Importer::Importer(const Parts& parts, Principal principal, ReadBytes bytes, ImportOptions options)
    : parts_(parts),
      principal_(std::move(principal)),
      bytes_(std::move(bytes)),
      options_(std::move(options)),
      checker_({parts.checker, parts.domains, parts.policies, parts.url, parts.writer.primary}, principal_,
               options_.whole_install, options_.dry_run),
      writer_(parts.writer, principal_, scratch_) {}

Result<bool> Importer::survey() {
  if (ranges_) return deal();
  FileReader& file = file_ ? *file_ : file_.emplace(bytes_, options_.read);
  Record record;
  for (const std::int64_t last = summary_.rows + kRowsInASurveyStep; summary_.rows < last; ++summary_.rows) {
    Result<bool> read = file.next(record);
    if (!read) return read;
    if (!*read) {
      const Status ended = end_survey();
      return ended ? Result<bool>(ranges_.has_value()) : ended.error();
    }
    sample_.add(record);
  }
  return true;
}

Status Importer::end_survey() {
  const Reader& reader = file_.value().reader();
  const Result<DateOrder> dates = reader.date_order();
  if (!dates) return dates.error();
  summary_.kind = reader.kind();
  summary_.notes = reader.notes();
  if (*dates != DateOrder::unknown) {
    options_.read.dates = *dates;
    summary_.notes.push_back(fmt::format("Dates are read {} first. The option dates changes that.",
                                         *dates == DateOrder::day_first ? "day" : "month"));
  }
  file_.emplace(bytes_, options_.read);
  // Anyone else's import is held back by the limit on new links, and is not to take an ID for each row.
  if (principal_.is_operator() && !options_.dry_run && parts_.writer.primary.dialect() == Dialect::sqlite) {
    if (std::vector<std::string> bounds = sample_.bounds(); !bounds.empty())
      ranges_.emplace(std::move(bounds), options_.spool_folder);
  }
  const auto prepare = [](TextInput& text, const ExtrasTarget& target) {
    return make_workspaces_and_domains(text, target);
  };
  const Status prepared = options_.whole_install ? with_extras(prepare) : Status{};
  return prepared ? parts_.domains.refresh() : prepared;
}

Result<bool> Importer::deal() {
  Record record;
  for (std::int64_t rows = 0; rows < kRowsInASurveyStep; ++rows) {
    Result<bool> read = file_.value().next(record);
    if (!read || !*read) return read;
    Result<CodeAllocator::Allocation> allocation = writer_.allocate();
    const Status added = allocation ? ranges_.value().add(record, *allocation) : allocation.error();
    if (!added) return added.error();
  }
  return true;
}

// Does nothing for another kind of file, or in a dry run.
Status Importer::with_extras(FunctionRef<Status(TextInput&, const ExtrasTarget&)> work) {
  TextInput text(bytes_, options_.read.encoding);
  skip_to_json(text);
  if (options_.dry_run || !is_jsonl(text.ahead(kMaxRowBytes))) return {};
  const Result<Statistics*> statistics = parts_.open_statistics();
  if (!statistics) return statistics.error();
  return work(text, {parts_.writer.primary, parts_.domains, **statistics, principal_, options_.whole_install,
                     parts_.writer.clock});
}

Result<std::vector<RowReport>> Importer::step() {
  std::vector<RowReport> rows;
  Result<std::vector<Entry>> entries = read_batch();
  if (!entries) return entries.error();
  Status status;
  if (entries->empty()) {
    status = finish();
  } else if (options_.dry_run) {
    status = writer_.rehearse(*entries);
  } else if (status = admit(*entries); status) {
    status = writer_.write(*entries, fmt::format(R"({{"kind":"{}","rows":{}}})", summary_.kind, summary_.rows));
  }
  if (!status) return status.error();
  rows.reserve(entries->size());
  for (Entry& entry : *entries) rows.push_back(report(entry));
  return rows;
}

// Nothing at the end.
Result<std::optional<Entry>> Importer::next_entry(Time now) {
  Record record;
  std::optional<CodeAllocator::Allocation> allocation;
  const Result<bool> read = ranges_ ? ranges_->next(record, allocation.emplace()) : file_.value().next(record);
  if (!read) return read.error();
  if (!*read) return std::optional<Entry>();
  Result<Entry> entry = checker_.check(record, now);
  if (!entry) return entry.error();
  entry->allocation = std::move(allocation);
  if (entry->is_wanted && entry->link.name.code.empty()) {
    // The same URL twice makes two links, so a row is known by its place among those like it.
    const std::string alike =
        fingerprint(entry->link.settings, entry->password.empty() ? "" : "password").substr(0, kRowHashBytes);
    const std::int64_t place = scratch_.count(alike);
    entry->row_hash = sha256(fmt::format("{} {} {}", entry->link.name.domain, place, alike)).substr(0, kRowHashBytes);
  }
  return std::optional(std::move(*entry));
}

Result<std::vector<Entry>> Importer::read_batch() try {
  const std::size_t most = parts_.writer.primary.dialect() == Dialect::sqlite ? kCodesOnSqlite : kCodesOnPostgres;
  const Time now = parts_.writer.clock.now();
  std::vector<Entry> entries;
  entries.reserve(std::min<std::size_t>(most, summary_.rows));
  for (std::size_t codes = 0, bytes = 0, passwords = 0;
       !has_ended_ && codes < most && bytes < kBytesInABatch && passwords < kPasswordsInABatch;) {
    Result<std::optional<Entry>> read = next_entry(now);
    if (!read) return read.error();
    std::optional<Entry>& next = *read;
    has_ended_ = !next;
    if (!next) break;
    const Entry& entry = entries.emplace_back(std::move(*next));
    codes += 1 + entry.further_codes.size();
    bytes += text_bytes(entry);
    passwords += entry.password.empty() ? 0 : 1;
  }
  return entries;
} catch (const DatabaseError& failure) {
  return unavailable("The import cannot use its temporary file.", failure.what());
}

// What is slow or is rationed is spent only on links that are new.
Status Importer::admit(std::span<Entry> entries) {
  const bool has_passwords = std::ranges::any_of(entries, [](const Entry& entry) { return !entry.password.empty(); });
  if (principal_.is_operator() && !has_passwords) return {};
  if (Status sifted = writer_.sift(entries); !sifted) return sifted;
  if (Status rationed = principal_.is_operator() ? Status{} : ration(entries); !rationed) return rationed;
  for (Entry& entry : entries) {
    if (!entry.is_wanted || entry.password.empty()) continue;
    LinkInput input{.password = entry.password};
    if (Status hashed = parts_.checker.hash_password(input); !hashed) return hashed;
    input.apply_to(entry.link.settings);
  }
  return screen(entries);
}

// Each of a link's codes counts.
Status Importer::ration(std::span<Entry> entries) {
  std::vector<Entry*> asking;
  std::vector<CreateLimiter::Destinations> destinations;
  for (Entry& entry : entries) {
    if (!entry.is_wanted) continue;
    asking.insert(asking.end(), 1 + entry.further_codes.size(), &entry);
    destinations.resize(asking.size(), destinations_of(entry.link.settings));
  }
  if (asking.empty()) return {};
  const std::vector<Status> outcomes = parts_.limiter.admit(principal_, asking.front()->policy->quotas, destinations);
  met_rate_limit_ |= std::ranges::any_of(
      outcomes, [](const Status& outcome) { return !outcome && outcome.error().kind == ErrorKind::rate_limited; });
  return apply_refusals(asking, outcomes);
}

Status Importer::screen(std::span<Entry> entries) const {
  std::vector<Entry*> asking;
  std::vector<Link*> links;
  for (Entry& entry : entries) {
    if (entry.is_wanted && entry.link.status != LinkStatus::taken_down)
      links.push_back(&asking.emplace_back(&entry)->link);
  }
  std::vector<std::optional<Warning>> carried;
  carried.reserve(links.size());
  for (const Link* link : links) carried.push_back(link->warning);
  const std::vector<Status> outcomes = parts_.checker.screen(principal_, links);
  for (std::size_t i = 0; i < links.size(); ++i) {
    std::optional<Warning>& own = carried[i];
    if (own && (own->blocks() || !links[i]->warning)) links[i]->warning = std::move(own);
  }
  return apply_refusals(asking, outcomes);
}

RowReport Importer::report(Entry& entry) {
  RowReport& row = entry.report;
  if (row.outcome == Outcome::skipped) {
    ++summary_.skipped;
    return std::move(row);
  }
  ++(row.outcome == Outcome::imported ? summary_.imported : summary_.existing);
  if (row.outcome == Outcome::imported && entry.link.status == LinkStatus::disabled && !entry.link.deleted_at)
    ++summary_.disabled;
  const LinkName& name = entry.link.name;
  if (!name.code.empty() && name.domain < kFirstUnmadeDomain) row.short_url = parts_.formatter.short_url(name);
  return std::move(row);
}

Status Importer::finish() {
  std::vector<std::string>& notes = summary_.notes;
  std::ranges::move(checker_.notes(), std::back_inserter(notes));
  if (summary_.disabled > 0) {
    notes.emplace_back(
        "To switch a disabled link on, give it a password if it needs one, and enable it: in the dashboard, where the "
        R"(list can show just those, or by PATCH /v1/links/{code} with {"status":"active"}.)");
  }
  if (met_rate_limit_) {
    notes.emplace_back(
        "Some rows were past the limit on new links. Import the same file again in a minute to go on, or ask an "
        "operator, whose imports have no such limit.");
  }
  return with_extras([&](TextInput& text, const ExtrasTarget& target) -> Status {
    Status allowed;
    const Result<std::int64_t> links =
        import_statistics(text, target, [&] { return allowed && (allowed = options_.go_on()); });
    if (!links) return links.error();
    if (*links > 0) notes.push_back(fmt::format("Links that got their statistics: {}.", *links));
    return allowed;
  });
}

}  // namespace curto::transfer
