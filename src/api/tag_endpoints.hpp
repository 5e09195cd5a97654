#pragma once

#include "api/endpoint.hpp"
#include "api/services.hpp"

namespace curto::api {

void add_tag_endpoints(Endpoints& endpoints, const Services& services);

}  // namespace curto::api
