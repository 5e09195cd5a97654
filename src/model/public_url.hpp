#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "model/destination.hpp"

namespace curto {

// The `url` setting: where visitors find the default domain. It may end in a path.
class PublicUrl {
 public:
  static Result<PublicUrl> parse(std::string_view text);

  // Without a closing slash.
  [[nodiscard]] const std::string& text() const { return base_.url; }
  // Empty, or with a slash at its start alone.
  [[nodiscard]] const std::string& path() const { return path_; }
  // The default domain's name, with its port if it has one.
  [[nodiscard]] std::string_view domain() const;
  // On the default domain, unless a custom one is named.
  [[nodiscard]] std::string short_url(std::string_view code, std::string_view custom_domain = {}) const;

  // A proxy may or may not have removed the setting's path from a request's.
  [[nodiscard]] std::string_view strip_base(std::string_view path) const {
    const bool inside = !path_.empty() && path.size() > path_.size() && path.starts_with(path_);
    return inside && path[path_.size()] == '/' ? path.substr(path_.size()) : path;
  }

  // Whether a link to `destination` would lead back to curto.
  [[nodiscard]] bool is_own(const Destination& destination) const;

 private:
  Destination base_;
  std::string path_;
};

}  // namespace curto
