#pragma once

#include "api/endpoint.hpp"
#include "api/services.hpp"

namespace curto::api {

// Listing, reading, editing and deleting links.
void add_link_endpoints(Endpoints& endpoints, const Services& services);

}  // namespace curto::api
