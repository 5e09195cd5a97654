#pragma once

#include "api/endpoint.hpp"
#include "api/services.hpp"

namespace curto::api {

// Creating links, one at a time and in bulk.
void add_create_endpoints(Endpoints& endpoints, const Services& services);

}  // namespace curto::api
