#pragma once

#include <string>

#include "base/result.hpp"
#include "base/settings.hpp"

namespace curto::commands {

// Copies a stopped one-machine install into the PostgreSQL database at `url`, and prints the rows of each table.
// The files stay as they are, but for the clicks that were waiting to be rolled up.
Status migrate_to(const Settings& settings, const std::string& url);

}  // namespace curto::commands
