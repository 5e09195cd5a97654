#include "model/public_url.hpp"

#include "model/code.hpp"

namespace curto {

Result<PublicUrl> PublicUrl::parse(std::string_view text) {
  Result<Destination> base = parse_destination(text, /*allow_private=*/true);
  if (!base || text.find("://") == std::string_view::npos || base->url.find_first_of("?#") != std::string::npos) {
    return invalid("url",
                   "The setting url must be an http or https URL without a query, such as https://s.example.org.");
  }
  PublicUrl url;
  url.base_ = std::move(*base);
  std::string& whole = url.base_.url;
  whole.erase(whole.find_last_not_of('/') + 1);
  url.path_ = whole.substr(whole.find("//") + 2 + url.domain().size());
  return url;
}

std::string_view PublicUrl::domain() const {
  const std::string_view rest = std::string_view(base_.url).substr(base_.url.find("//") + 2);
  return rest.substr(0, rest.find('/'));
}

std::string PublicUrl::short_url(std::string_view code, std::string_view custom_domain) const {
  return (custom_domain.empty() ? base_.url : "https://" + std::string(custom_domain) + path_) + "/" +
         encode_code(code);
}

bool PublicUrl::is_own(const Destination& destination) const {
  // On a port of its own, curto shares its host with other services.
  return destination.host == base_.host && (!base_.port || destination.port == base_.port);
}

}  // namespace curto
