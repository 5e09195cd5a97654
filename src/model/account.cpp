#include "model/account.hpp"

#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxEmailCharacters = 254;
constexpr std::size_t kMinPasswordCharacters = 10;
constexpr std::size_t kMaxPasswordCharacters = 256;

}  // namespace

Result<std::string> parse_email(std::string_view text) {
  const Result<std::string> line = parse_line(text, "email", kMaxEmailCharacters);
  if (!line) return line.error();
  const std::size_t at = line->find('@');
  if (at == 0 || at == std::string::npos || at + 1 == line->size() || line->find(' ') != std::string::npos) {
    return invalid("email", "email must be an email address, such as name@example.com.");
  }
  return to_lower_unicode(*line);
}

Result<std::string> parse_workspace_name(std::string_view text, std::string_view field) {
  Result<std::string> name = parse_line(text, field, kMaxNameCharacters);
  if (name && name->empty()) return invalid(std::string(field), "A workspace's name cannot be empty.");
  return name;
}

Status check_new_password(std::string_view password) {
  if (!is_utf8(password)) return invalid("password", "password is not valid UTF-8.");
  const std::size_t length = count_characters(password);
  if (length >= kMinPasswordCharacters && length <= kMaxPasswordCharacters) return {};
  return invalid("password", "password must have 10 to 256 characters.");
}

}  // namespace curto
