#pragma once

#include "api/endpoint.hpp"
#include "api/services.hpp"

namespace curto::api {

// Editing and deleting many links at once.
void add_bulk_endpoints(Endpoints& endpoints, const Services& services);

}  // namespace curto::api
