#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/route.hpp"

namespace curto {

// What a visitor asked for: a lookup key, a zero byte and the code as it was spelled.
//
// Cached routes settle a request that matches one of them exactly. They cannot settle another spelling by themselves,
// since a different node may have just made a link of exactly that code. So such a spelling is read once, and is then
// cached as "not found" under this whole text.
class Spelling {
 public:
  void assign(DomainId domain, std::string_view code) {
    text_.clear();
    append_lookup_key(text_, domain, code);
    key_size_ = text_.size();
    text_.append(1, '\0').append(code);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view key() const { return std::string_view(text_).substr(0, key_size_); }
  [[nodiscard]] std::string_view code() const { return std::string_view(text_).substr(key_size_ + 1); }

  [[nodiscard]] bool is_loose_among(std::string_view routes) const {
    return !routes.empty() && !has_exact_route(routes, code());
  }

 private:
  std::string text_;
  std::size_t key_size_ = 0;
};

}  // namespace curto
