#include "store/link_search.hpp"

#include <fmt/format.h>

#include <deque>
#include <limits>
#include <unordered_map>

#include "base/text.hpp"
#include "store/link_store.hpp"
#include "store/search_index.hpp"

namespace curto::link_search {
namespace {

// A search looks at this many links one by one before it turns to the trigram index. That fills the page for a common
// word, for which the index would give far more links than are wanted.
constexpr std::int64_t kLinksToScan = 1000;

// A statement with its parameters. Users' text reaches it only through bind().
class Select {
 public:
  explicit Select(Connection& connection) : connection_(connection) {}

  [[nodiscard]] bool on_sqlite() const { return connection_.dialect() == Dialect::sqlite; }

  std::string bind(const Param& value) {
    params_.push_back(value);
    return fmt::format("${}", params_.size());
  }
  std::string bind_text(std::string text) { return bind(texts_.emplace_back(std::move(text))); }

  void run(std::string_view sql, FunctionRef<void(const Row&)> on_row) { connection_.query(sql, params_, on_row); }

  std::vector<Link> links(std::string_view rest) { return link_store::select(connection_, rest, params_); }

 private:
  Connection& connection_;
  std::vector<Param> params_;
  std::deque<std::string> texts_;
};

std::string like_pattern(std::string_view word) {
  std::string pattern = "%";
  for (const char c : word) {
    if (c == '%' || c == '_' || c == '\\') pattern += '\\';
    pattern += c;
  }
  return pattern + "%";
}

// These are spelled out so that the partial indexes apply.
std::string indexed_conditions(Select& select, const Filter& filter) {
  std::string sql = "is_current = 1";
  if (filter.creator_user) sql += " AND creator_user_id = " + select.bind(filter.creator_user);
  if (filter.domain) sql += " AND domain_id = " + select.bind(filter.domain);
  if (filter.domain && filter.domain != kDefaultDomain) sql += " AND domain_id <> 0";
  if (filter.status == LinkStatus::deleted) return sql + " AND deleted_at IS NOT NULL";
  sql += " AND deleted_at IS NULL";
  if (filter.status == LinkStatus::active) {
    sql += fmt::format(" AND status = 'active' AND (expires_at IS NULL OR expires_at > {})", select.bind(filter.now));
  } else if (filter.status) {
    sql += fmt::format(" AND status <> 'active' AND status = '{}'", to_string(*filter.status));
  }
  return sql;
}

// All of the filter but the workspace.
std::string conditions(Select& select, const Filter& filter) {
  std::string sql = indexed_conditions(select, filter);
  for (const std::string& word : filter.words) {
    sql += fmt::format(
        " AND replace(lower((code || ' ' || title || ' ' || tags || ' ' || destination){}), 'ς', 'σ') "
        "LIKE {} ESCAPE '\\'",
        select.on_sqlite() ? "" : R"( COLLATE "und-x-icu")", select.bind_text(like_pattern(word)));
  }
  if (!filter.tag.empty()) {
    const std::string line = select.bind_text("\n");
    sql += fmt::format(" AND {}({} || tags || {}, {}) > 0", select.on_sqlite() ? "instr" : "strpos", line, line,
                       select.bind_text("\n" + filter.tag + "\n"));
  }
  return sql;
}

std::string id_among(Select& select, std::span<const LinkId> ids) {
  const std::string list = fmt::to_string(fmt::join(ids, ","));
  return select.on_sqlite() ? fmt::format("id IN (SELECT value FROM json_each({}))", select.bind_text("[" + list + "]"))
                            : fmt::format("id = ANY (CAST({} AS BIGINT[]))", select.bind_text("{" + list + "}"));
}

// A stretch of the order of age: after one place, and up to and including another.
struct Stretch {
  Direction direction;
  std::optional<Place> after;
  std::optional<Place> through;

  [[nodiscard]] std::string bounds(Select& select, std::string_view id_column) const {
    const bool newest_first = direction == Direction::newest_first;
    const auto bound = [&](const std::optional<Place>& place, std::string_view comparison) {
      if (!place) return std::string();
      const std::string time = select.bind(place->created_at);
      return fmt::format(" AND (created_at, {}) {} ({}, {})", id_column, comparison, time, select.bind(place->id));
    };
    const std::string start = bound(after, newest_first ? "<" : ">");
    return start + bound(through, newest_first ? ">=" : "<=");
  }

  [[nodiscard]] std::string order(std::string_view time, std::string_view id) const {
    return fmt::format("ORDER BY {0} {2}, {1} {2}", time, id, direction == Direction::newest_first ? "DESC" : "ASC");
  }
};

std::vector<Link> scan(Connection& connection, const Filter& filter, const Stretch& stretch, std::size_t limit) {
  Select select(connection);
  return select.links(fmt::format("WHERE workspace_id = {} AND {}{} {} LIMIT {}", select.bind(filter.workspace),
                                  conditions(select, filter), stretch.bounds(select, "id"),
                                  stretch.order("created_at", "id"), select.bind(limit)));
}

// Where a scan of kLinksToScan ends; nothing if the links end first.
std::optional<Place> end_of_scan(Connection& connection, const Filter& filter, const Stretch& stretch) {
  Select select(connection);
  std::optional<Place> end;
  Filter by_index = filter;
  if (filter.status == LinkStatus::active) by_index.status.reset();
  select.run(fmt::format("SELECT created_at, id FROM links WHERE workspace_id = {} AND {}{} {} LIMIT 1 OFFSET {}",
                         select.bind(filter.workspace), indexed_conditions(select, by_index),
                         stretch.bounds(select, "id"), stretch.order("created_at", "id"), kLinksToScan),
             [&](const Row& row) { end = {row.time(0), row.integer(1)}; });
  return end;
}

// `+ 0` keeps the planner from walking the index of age instead.
std::string off_the_age_index(Select& select, const Filter& filter, const Stretch& stretch) {
  const std::string workspace = select.bind(filter.workspace);
  const std::string rest = conditions(select, filter);
  return fmt::format("workspace_id + 0 = {} AND {}{}", workspace, rest, stretch.bounds(select, "id"));
}

std::vector<Link> search_postgres(Connection& connection, const Filter& filter, const Stretch& stretch,
                                  std::size_t limit) {
  std::string characters;
  bool has_trigram = false;
  for (const std::string& word : filter.words) {
    std::ranges::copy_if(word, std::back_inserter(characters), [](unsigned char byte) { return byte >= 0x80; });
    has_trigram |= count_characters(word) >= 3;
  }
  if (!has_trigram && characters.empty()) return scan(connection, filter, stretch, limit);
  Select select(connection);
  std::string wanted = off_the_age_index(select, filter, stretch);
  if (!characters.empty()) {
    wanted += fmt::format(
        R"( AND octet_length(code || title || tags) <> length(code || title || tags) AND string_to_array(regexp_replace()"
        R"(replace(lower((code || title || tags) COLLATE "und-x-icu"), 'ς', 'σ') COLLATE "C", '[[:ascii:]]', '', 'g'), NULL))"
        " @> string_to_array({}, NULL)",
        select.bind(characters));
  }
  return select.links(
      fmt::format("WHERE {} {} LIMIT {}", wanted, stretch.order("created_at + 0", "id"), select.bind(limit)));
}

std::vector<Link> search_sqlite(Connection& connection, const Filter& filter, const Stretch& stretch,
                                std::size_t limit) {
  const std::optional<std::string> match = search_index::match(connection, filter.workspace, filter.words);
  if (!match) return scan(connection, filter, stretch, limit);
  std::vector<Place> places;
  std::int64_t lowest_row = std::numeric_limits<std::int64_t>::max();
  // Adds up to `limit` places from `rows`, which may use $1 to $3. True if there may be more.
  const auto add = [&](std::string_view rows, std::int64_t after_row, std::string_view order) {
    Select select(connection);
    for (const Param& param : {Param(*match), Param(after_row), Param(lowest_row)}) select.bind(param);
    const std::string wanted = off_the_age_index(select, filter, stretch);
    const std::size_t before = places.size();
    select.run(fmt::format("SELECT created_at, id, row_id FROM {} AND {} {} LIMIT {}", rows, wanted, order,
                           select.bind(limit)),
               [&](const Row& row) {
                 places.push_back({row.time(0), row.integer(1)});
                 lowest_row = std::min(lowest_row, row.integer(2));
               });
    return places.size() - before == limit;
  };
  const std::string by_age = stretch.order("created_at + 0", "id");
  if (stretch.direction == Direction::oldest_first) {
    add(search_index::kMatchingRows, -1, by_age);
  } else if (add(search_index::kMatchingRows, -1, search_index::kLastRowsFirst)) {
    // Rows are mostly in the order of age, so few of the earlier ones can be newer than these.
    const Time oldest = std::ranges::min(places).created_at;
    add(search_index::kMatchingRows, search_index::last_row_before(connection, oldest), by_age);
  }
  add(search_index::kWaitingRows, -1, by_age);

  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  if (stretch.direction == Direction::newest_first) std::ranges::reverse(places);
  places.resize(std::min(places.size(), limit));
  return by_id(connection, filter, ids_of(places));
}

// The places of the next links that have the filter's tag.
std::vector<Place> tag_places(Connection& connection, const Filter& filter, const Stretch& stretch, std::size_t limit) {
  Select select(connection);
  std::vector<Place> places;
  select.run(fmt::format("SELECT created_at, link_id FROM link_tags WHERE workspace_id = {} AND tag = {}{} {} LIMIT {}",
                         select.bind(filter.workspace), select.bind(filter.tag), stretch.bounds(select, "link_id"),
                         stretch.order("created_at", "link_id"), select.bind(limit)),
             [&](const Row& row) { places.push_back({row.time(0), row.integer(1)}); });
  return places;
}

}  // namespace

std::vector<Link> by_age(Connection& connection, const Filter& filter, Direction direction, std::optional<Place> after,
                         std::size_t limit) {
  Stretch stretch{direction, after};
  std::vector<Link> found;
  const auto add = [&](std::vector<Link> more) { std::ranges::move(more, std::back_inserter(found)); };
  // A tag is followed through its own table: to its end, or for one step where another index can take over.
  for (std::size_t step = limit; !filter.tag.empty(); step = std::max<std::size_t>(limit, kLinksToScan)) {
    const std::vector<Place> places = tag_places(connection, filter, stretch, step);
    add(by_id(connection, filter, ids_of(places)));
    if (found.size() >= limit || places.size() < step) {
      found.resize(std::min(found.size(), limit));
      return found;
    }
    stretch.after = places.back();
    if (filter.is_narrow_besides_tag() && step >= kLinksToScan) break;
  }

  if (!filter.words.empty()) stretch.through = end_of_scan(connection, filter, stretch);
  add(scan(connection, filter, stretch, limit - found.size()));
  if (found.size() < limit && stretch.through) {
    const auto search = connection.dialect() == Dialect::sqlite ? search_sqlite : search_postgres;
    add(search(connection, filter, {direction, stretch.through}, limit - found.size()));
  }
  return found;
}

std::vector<Link> by_id(Connection& connection, const Filter& filter, std::span<const LinkId> ids) {
  if (ids.empty()) return {};
  Select select(connection);
  std::vector<Link> found = select.links(fmt::format("WHERE {} AND workspace_id + 0 = {} AND {}", id_among(select, ids),
                                                     select.bind(filter.workspace), conditions(select, filter)));
  std::unordered_map<LinkId, std::size_t> places;
  for (const LinkId id : ids) places.emplace(id, places.size());
  std::ranges::sort(found, {}, [&](const Link& link) { return places[link.id]; });
  return found;
}

std::vector<LinkId> tagged(Connection& connection, WorkspaceId workspace, std::string_view tag) {
  std::vector<LinkId> ids;
  connection.query("SELECT link_id FROM link_tags WHERE workspace_id = $1 AND tag = $2", {workspace, tag},
                   [&](const Row& row) { ids.push_back(row.integer(0)); });
  return ids;
}

std::vector<LinkName> tagged_names(Connection& connection, WorkspaceId workspace, std::string_view tag,
                                   std::size_t limit) {
  const std::vector<Place> places =
      tag_places(connection, {.workspace = workspace, .tag = std::string(tag)}, {}, limit);
  Select select(connection);
  std::vector<LinkName> names;
  for (Link& link : select.links("WHERE is_current = 1 AND " + id_among(select, ids_of(places))))
    names.push_back(std::move(link.name));
  return names;
}

}  // namespace curto::link_search
