#pragma once

#include "api/endpoint.hpp"
#include "links/title_fetcher.hpp"

namespace curto::api {

void add_title_endpoints(Endpoints& endpoints, TitleFetcher& titles);

}  // namespace curto::api
