#pragma once

#include "api/endpoint.hpp"
#include "api/services.hpp"

namespace curto::api {

// Reports, totals, top links and raw clicks, for a workspace and for one link.
void add_statistics_endpoints(Endpoints& endpoints, const Services& services);

}  // namespace curto::api
