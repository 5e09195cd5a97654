#include "store/click_limit_store.hpp"

#include <vector>

namespace curto::click_limit_store {
namespace {

constexpr std::string_view kSelectSpent = "SELECT spent FROM click_limits WHERE link_id = $1";

}  // namespace

bool spend(Connection& connection, LinkId link, std::int64_t max_clicks) {
  return connection
      .query_integer(
          "INSERT INTO click_limits AS counted (link_id, spent, used_up) VALUES ($1, 1, CASE WHEN $2 = 1 THEN 1 ELSE 0 "
          "END) "
          "ON CONFLICT (link_id) DO UPDATE SET spent = counted.spent + 1, "
          "used_up = CASE WHEN counted.spent + 1 = $2 THEN 1 ELSE 0 END WHERE counted.spent < $2 RETURNING spent",
          {link, max_clicks})
      .has_value();
}

std::int64_t spent(Connection& connection, LinkId link) {
  return connection.query_integer(kSelectSpent, {link}).value_or(0);
}

void read_spent(Connection& connection, std::span<Link> links) {
  std::vector<Link*> limited;
  std::vector<Param> ids;
  for (Link& link : links) {
    if (link.settings.max_clicks) ids.emplace_back(limited.emplace_back(&link)->id);
  }
  if (ids.empty()) return;
  connection.query_each(kSelectSpent, ids, 1,
                        [&](std::size_t index, const Row& row) { limited[index]->spent_clicks = row.integer(0); });
}

}  // namespace curto::click_limit_store
