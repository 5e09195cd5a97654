#pragma once

#include <span>

#include "api/endpoint.hpp"
#include "api/json.hpp"
#include "api/services.hpp"

// A link as the API takes it and shows it.
namespace curto::api {

// The link that the path's {code} and the query's `domain` name.
Result<LinkName> named_link(const Services& services, const Call& call);

// The fields that a create and an edit share.
LinkInput read_link_input(Fields& fields);

// `counted` is the link's clicks in the statistics, where they are known.
json::object link_json(const Services& services, const Link& link, std::optional<std::int64_t> counted);

// Asks the statistics, and so blocks. While they are down, `clicks` is null and the links are still shown.
json::array links_json(const Services& services, std::span<const Link> links);

}  // namespace curto::api
