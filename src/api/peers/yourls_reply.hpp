#pragma once

#include <string>

#include "api/json.hpp"
#include "api/peers/parameters.hpp"

namespace curto::api::peers {

struct YourlsReply {
  int status = 200;
  json::object fields;
  // All that the format `simple` shows. Where it is empty, that is the message.
  std::string simple;
  std::chrono::seconds retry_after{};
};

// A JSONP callback must be a name, or the reply could be any script.
Status check_callback(const Parameters& parameters);

// In the format that the parameters ask for.
http::Response to_response(const YourlsReply& reply, const Parameters& parameters);

}  // namespace curto::api::peers
