#pragma once

#include <string>

#include "accounts/domains/domain_directory.hpp"
#include "model/link.hpp"
#include "model/public_url.hpp"

namespace boost::json {
class object;
}

namespace curto {

// A link as the API, the audit log and webhooks show it. Any thread but an event loop may call it.
class LinkFormatter {
 public:
  LinkFormatter(const PublicUrl& url, DomainDirectory& domains) : url_(url), domains_(domains) {}

  [[nodiscard]] std::string short_url(const LinkName& name) const;
  // Without its clicks, and never with its password.
  [[nodiscard]] boost::json::object to_json(const Link& link, Time now) const;
  [[nodiscard]] std::string to_text(const Link& link, Time now) const;

 private:
  const PublicUrl& url_;
  DomainDirectory& domains_;
};

}  // namespace curto
