#pragma once

#include <string>
#include <string_view>

namespace curto {

// 192 random bits that can stand in a URL or a cookie. That is too many to guess, so stores keep a plain SHA-256.
std::string new_token();

// A value that only the holder of `token` can work out, and that tells nothing of it.
std::string derive_token(std::string_view token, std::string_view purpose);

inline std::string csrf_token(std::string_view login) { return derive_token(login, "csrf"); }

// As one part of a URL or a form.
std::string encode_component(std::string_view text);

// Takes the same time wherever they differ.
bool same_secret(std::string_view a, std::string_view b);

}  // namespace curto
