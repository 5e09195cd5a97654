#pragma once

#include "http/response.hpp"

// What a visitor sees instead of a redirect. No page tells why a link does not work.
namespace curto::pages {

const http::Response& not_found();
const http::Response& unavailable();

}  // namespace curto::pages
