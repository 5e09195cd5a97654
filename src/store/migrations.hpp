#pragma once

#include <string_view>

#include "base/result.hpp"
#include "store/database.hpp"

namespace curto {

// A set of numbered migrations: the embedded files `folder`/0001_name.sql and their successors. Several sets can share
// a database. A file is a Mustache template, with {{#sqlite}} and {{#postgres}} sections where the two differ.
struct Schema {
  std::string_view name;
  std::string_view folder;
};

constexpr Schema kLinkSchema{"links", "store/migrations/"};

// Applies what is pending, each file in one transaction with its record. Nodes that start together apply it once.
// Writes nothing when the schema is current. Refuses a schema that is newer than this binary. Returns the version.
Result<std::int64_t> migrate(Database& database, const Schema& schema);

}  // namespace curto
