#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace curto {

// From the system's secure generator.
std::string random_bytes(std::size_t count);
// Quick, and not for secrets: for jitter and names that must only differ.
std::uint64_t random_number();

// 32 raw bytes.
std::string sha256(std::string_view text);
std::string hmac_sha256(std::string_view key, std::string_view text);
// For hash tables whose keys strangers choose. It differs in each process.
std::uint64_t table_hash(std::string_view text);

std::string to_hex(std::string_view bytes);
// URL-safe and unpadded.
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);
// Padded, with + and /.
std::string to_standard_base64(std::string_view bytes);
std::optional<std::string> from_standard_base64(std::string_view text);

}  // namespace curto
