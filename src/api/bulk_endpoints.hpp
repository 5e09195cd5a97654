#pragma once

#include "api/endpoint.hpp"
#include "api/services.hpp"

namespace curto::api {

// Changing many links at once: by their names, or by a tag.
void add_bulk_endpoints(Endpoints& endpoints, const Services& services);

}  // namespace curto::api
