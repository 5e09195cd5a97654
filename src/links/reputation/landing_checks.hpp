#pragma once

#include "abuse/reputation/reputation.hpp"

namespace curto {

// Asks the providers about the landing URLs of `most` domains, picked by chance. Such a URL can have no warning page,
// so one that is listed is taken off its domain, with an entry in the audit log. Shared domains are left alone.
Status check_landings(Database& primary, Reputation& reputation, const LocalLists& local, std::size_t most, Time now);

}  // namespace curto
