#include "store/search_index.hpp"

#include <fmt/format.h>

#include <vector>

namespace curto::search_index {
namespace {

// Each is looked for in every segment of the index.
constexpr std::size_t kMaxTrigrams = 16;
constexpr std::size_t kMaxAlternatives = 128;
// A stride writes each of its trigrams once, so a long one is cheaper for each link, but holds up other writes.
constexpr std::int64_t kShortestStride = 1000;
constexpr std::int64_t kLongestStride = 2000;

std::string quote(std::string_view trigram) {
  std::string quoted = "\"";
  for (const char c : trigram) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// Every other one and the last: those between would narrow the search down very little.
void add_trigrams(std::vector<std::string>& trigrams, std::string_view word) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i <= word.size(); ++i) {
    if (i == word.size() || (static_cast<unsigned char>(word[i]) & 0xC0U) != 0x80U) starts.push_back(i);
  }
  for (std::size_t i = 3; i < starts.size(); ++i) {
    if (i % 2 == 1 || i + 1 == starts.size())
      trigrams.push_back(quote(word.substr(starts[i - 3], starts[i] - starts[i - 3])));
  }
}

// Any trigram that starts with a word of one or two characters. Nothing if there are too many.
std::optional<std::string> any_starting_with(Connection& connection, std::string_view word) {
  // No text has this one, which stands for no alternative at all.
  std::vector<std::string> trigrams{quote("AAA")};
  connection.query("SELECT term FROM search_trigrams WHERE term >= $1 AND term <= $1 || char(0x10FFFF) LIMIT $2",
                   {word, kMaxAlternatives}, [&](const Row& row) { trigrams.push_back(quote(row.text(0))); });
  if (trigrams.size() > kMaxAlternatives) return std::nullopt;
  return fmt::format("({})", fmt::join(trigrams, " OR "));
}

}  // namespace

std::optional<std::string> match(Connection& connection, WorkspaceId workspace, std::span<const std::string> words) {
  std::vector<std::string> trigrams;
  for (const std::string& word : words) add_trigrams(trigrams, word);
  std::vector<std::string> parts;
  // Spread over the whole text, since a URL's start and end are often the same in many links.
  for (std::size_t i = 0; i < trigrams.size(); i += trigrams.size() / kMaxTrigrams + 1) parts.push_back(trigrams[i]);
  for (auto word = words.begin(); parts.empty() && word != words.end(); ++word) {
    if (std::optional<std::string> any = any_starting_with(connection, *word)) parts.push_back(std::move(*any));
  }
  if (parts.empty()) return std::nullopt;
  connection.query("SELECT char(0xF0000, 0xF0000 + $1 / 0x8000, 0xF0000 + $1 % 0x8000)", {workspace},
                   [&](const Row& row) { parts.push_back(quote(row.text(0))); });
  return fmt::to_string(fmt::join(parts, " AND "));
}

std::int64_t last_row_before(Connection& connection, Time time) {
  return connection
      .query_integer("SELECT last_row FROM search_strides WHERE newest < $1 ORDER BY last_row DESC LIMIT 1", {time})
      .value_or(-1);
}

Result<bool> add_new_links(Database& database) {
  constexpr std::string_view kIndexed = "SELECT MAX(last_row) FROM search_strides";
  const auto count_waiting = [&](Connection& connection) {
    return connection.query_integer("SELECT MAX(row_id) FROM links").value_or(0) - *connection.query_integer(kIndexed);
  };
  const Result<std::int64_t> waiting = database.fetch(count_waiting);
  if (!waiting) return waiting.error();
  if (*waiting < kShortestStride) return false;
  const Status added = database.apply([&](Connection& connection) {
    // Another process may have taken a stride meanwhile.
    const std::int64_t rows = std::min(count_waiting(connection), kLongestStride) / 4 * 4;
    if (rows == 0) return;
    const std::int64_t after = *connection.query_integer(kIndexed);
    connection.execute(
        "INSERT INTO search_index (rowid, text) SELECT entry, text FROM search_entries "
        "WHERE last_row > $1 AND last_row <= $2",
        {after, after + rows});
    connection.execute(
        "INSERT INTO search_strides (last_row, newest) "
        "SELECT $2, max(MAX(created_at), (SELECT newest FROM search_strides WHERE last_row = $1)) "
        "FROM links WHERE row_id > $1 AND row_id <= $2",
        {after, after + rows});
  });
  return added ? Result<bool>(*waiting >= kLongestStride + kShortestStride) : added.error();
}

}  // namespace curto::search_index
