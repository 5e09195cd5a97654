#include "transfer/import/recognise.hpp"

#include <re2/re2.h>

#include <array>

#include "base/text.hpp"
#include "transfer/import/readers.hpp"
#include "transfer/jsonl/jsonl_reader.hpp"

namespace curto::transfer {
namespace {

constexpr std::size_t kHeadBytes = 64 * std::size_t{1024};
constexpr std::size_t kTellingLines = 20;
constexpr std::string_view kJsonStart = R"(\s*(?:\{\s*["}]|\[\s*[\[\]{"]))";

// What people have at hand that is not text, by how it starts.
constexpr auto kBinaryFiles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SQLite format 3", "This is a SQLite database. Import its dump: sqlite3 FILE .dump | curto import -"},
    {"PK\x03\x04", "This is a workbook or a ZIP archive. Save the sheet as CSV, or unpack the archive."},
    {"\xD0\xCF\x11\xE0", "This is an Excel workbook. Save the sheet as CSV."},
    {"\x1F\x8B", "This file is compressed. Unpack it first: zcat FILE | curto import -"},
});

// Whole lines, unless the first is longer than this.
std::string head_of(TextInput& text) {
  std::string_view head = text.ahead(kHeadBytes + 1);
  if (head.size() <= kHeadBytes) return std::string(head);
  std::size_t end = head.substr(0, kHeadBytes).rfind('\n');
  if (end == std::string_view::npos) {
    for (end = kHeadBytes; (static_cast<unsigned char>(head[end]) & 0xC0U) == 0x80;) --end;
  }
  return std::string(head.substr(0, end));
}

// Those that are neither empty nor comments.
std::vector<std::string_view> first_lines(std::string_view head) {
  std::vector<std::string_view> lines;
  while (!head.empty() && lines.size() < kTellingLines) {
    const std::string_view line = trim(take_until(head, '\n'));
    if (!line.empty() && !line.starts_with('#')) lines.push_back(line);
  }
  return lines;
}

bool starts_as(std::string_view text, const RE2& shape) { return RE2::PartialMatch({text.data(), text.size()}, shape); }

bool most_start_as(std::span<const std::string_view> lines, const RE2& shape) {
  const auto count = std::ranges::count_if(lines, [&](std::string_view line) { return starts_as(line, shape); });
  return count > 0 && 2 * count >= std::ssize(lines);
}

}  // namespace

Status refuse_binary(const ReadBytes& bytes) {
  std::array<char, 16> start{};
  const Result<std::size_t> size = bytes(0, start);
  if (!size) return size.error();
  for (const auto& [signature, advice] : kBinaryFiles) {
    if (std::string_view(start.data(), *size).starts_with(signature)) return bad_file(std::string(advice));
  }
  return {};
}

void skip_to_json(TextInput& text) {
  static const RE2 preface(R"(^((?:\s*(?:(?:#|//).*\n|/\*(?:[^*]|\*+[^*/])*\*+/|HTTP/.*\n(?:[\w-]+:.*\n)*))+))" +
                           std::string(kJsonStart));
  if (std::string skipped; RE2::PartialMatch(head_of(text), preface, &skipped)) text.skip(skipped.size());
}

Result<std::unique_ptr<Reader>> open_reader(TextInput& text, const ReadOptions& options) {
  static const RE2 json("^" + std::string(kJsonStart));
  static const RE2 sql(
      R"((?im)^\s*(/\*!\d+ |PRAGMA \w+|CREATE TABLE |(INSERT|REPLACE) (\w+ ){0,2}INTO |-- (MySQL|MariaDB|phpMyAdmin|Adminer) ))");
  static const RE2 map_block(R"((?m)^\s*map\s+"?\$\S+\s+\$\w+\s*\{)");
  static const RE2 map_entry(R"(^(["']?~\S*|["']?[\w.-]*/[^\s;,]*|"/[^"]*")\s+("[^"]*"|'[^']*'|[^\s;]+)\s*;(\s|$))");
  static const RE2 rule(
      R"(^(/[^\s,;]*|https?://[^\s,;]+)\s+(\S+=\S+\s+)*(/|https?://)\S*(\s+\d{3}!?)?(\s+\w+=\S+)*\s*(#.*)?$)");
  static const RE2 path_first(R"(^/|\s\d{3}!?(\s|$))");

  skip_to_json(text);
  const std::string head = head_of(text);
  if (!text.status()) return text.status().error();
  if (trim(head).empty() && head.size() < kHeadBytes / 2) return bad_file("The file is empty.");
  if (head.substr(0, 8).find('\0') != std::string::npos) {
    return bad_file("The file is not UTF-8 text. If it is UTF-16, set the option encoding to utf-16le.", "encoding");
  }
  const std::vector<std::string_view> lines = first_lines(head);
  if (is_jsonl(head)) return read_jsonl(text);
  if (starts_as(head, json)) return read_json(text, options);
  if (starts_as(head, map_block)) return read_nginx_map(text, options);
  // A cell of many lines may hold SQL too, but then the file starts as a table does.
  static const RE2 sql_start(
      R"((?i)^(--|/\*|mysqldump:|(PRAGMA|CREATE|INSERT|REPLACE|SET|DROP|USE|BEGIN|START|LOCK)[\s;]))");
  if (!lines.empty() && starts_as(lines.front(), sql_start) && starts_as(head, sql)) return read_sql(text, options);
  if (most_start_as(lines, map_entry)) return read_nginx_map(text, options);
  if (most_start_as(lines, rule) && starts_as(lines.front(), path_first)) return read_redirect_rules(text, options);
  return read_csv(text, head, options);
}

}  // namespace curto::transfer
