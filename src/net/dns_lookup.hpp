#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/ip_address.hpp"
#include "base/result.hpp"

namespace curto {

// The TXT records of `name`, through any CNAME, each with its strings joined. None where the name has none or does not
// exist. It asks `server`, or else the system's servers, and blocks for up to four seconds on each.
Result<std::vector<std::string>> look_up_txt(const std::string& name, const std::optional<Endpoint>& server);

}  // namespace curto
