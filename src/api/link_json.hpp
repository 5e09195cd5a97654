#pragma once

#include <span>

#include "api/endpoint.hpp"
#include "api/json.hpp"
#include "api/services.hpp"

// A link as the API takes it and shows it.
namespace curto::api {

// The link that the path's {code} and the query's `domain` name.
Result<LinkName> named_link(const Services& services, const Call& call);
Result<Link> find_named_link(const Services& services, const Call& call);
// For a code that is not percent-encoded.
LinkName to_link_name(DomainId domain, std::string_view code);

// Null clears a field.
template <typename T>
Clearable<T> clearable(Fields& fields, std::string_view name, std::optional<T> (Fields::*read)(std::string_view)) {
  std::optional<T> value = (fields.*read)(name);
  return value || fields.is_null(name) ? Clearable<T>(std::in_place, std::move(value)) : std::nullopt;
}

// The fields that a create and an edit share.
Result<LinkInput> read_link_input(Fields& fields);
// Reads all of `fields`, and finishes them.
Result<LinkEdit> read_link_edit(Fields& fields);

// `items` is a bulk call's array, or null if it is missing.
Status check_bulk_size(const json::array* items, const std::string& field);

// `counted` is the link's clicks in the statistics, where they are known.
json::object link_json(const Services& services, const Link& link, std::optional<std::int64_t> counted);

// Asks the statistics unless the clicks are known, and so blocks.
// While they are down, `clicks` is null and the links are still shown.
json::array links_json(const Services& services, std::span<const Link> links,
                       std::vector<std::int64_t> known_clicks = {});

}  // namespace curto::api
