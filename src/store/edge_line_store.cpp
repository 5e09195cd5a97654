#include "store/edge_line_store.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/crypto.hpp"

namespace curto::edge_line_store {
namespace {

// `lines` are sorted.
std::vector<std::span<const EdgeLine>> by_second(std::span<const EdgeLine> lines) {
  std::vector<std::span<const EdgeLine>> groups;
  while (!lines.empty()) {
    const auto end = std::ranges::upper_bound(lines, lines.front().second, {}, &EdgeLine::second);
    lines = lines.subspan(groups.emplace_back(lines.begin(), end).size());
  }
  return groups;
}

}  // namespace

std::vector<EdgeLine> find(Connection& connection, std::vector<EdgeLine> lines) {
  std::ranges::sort(lines);
  const std::vector<std::span<const EdgeLine>> groups = by_second(lines);
  std::vector<Param> seconds;
  seconds.reserve(groups.size());
  for (const std::span<const EdgeLine> group : groups) seconds.emplace_back(group.front().second);
  std::vector<EdgeLine> found;
  connection.query_each("SELECT hashes FROM edge_lines WHERE click_second = $1", seconds, 1,
                        [&](std::size_t run, const Row& row) {
                          EdgeLine line = groups[run].front();
                          for (std::string_view hashes = row.text(0); take_bytes(hashes, line.hash);) {
                            if (std::ranges::binary_search(groups[run], line)) found.push_back(line);
                          }
                        });
  std::ranges::sort(found);
  return found;
}

void insert(Connection& connection, std::vector<EdgeLine> lines) {
  std::ranges::sort(lines);
  const std::uint64_t batch = random_number() >> 1U;
  for (const std::span<const EdgeLine> group : by_second(lines)) {
    std::string hashes;
    for (const EdgeLine& line : group) append_bytes(hashes, line.hash);
    connection.execute("INSERT INTO edge_lines (click_second, batch, hashes) VALUES ($1, $2, $3)",
                       {group.front().second, batch, Blob{hashes}});
  }
}

void forget_before(Connection& connection, std::int64_t second) {
  connection.lock("edge lines");
  connection.execute("DELETE FROM edge_lines WHERE click_second < $1", {second});
}

}  // namespace curto::edge_line_store
