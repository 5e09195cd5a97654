#include "analytics/capture/visitor_key.hpp"

#include <sodium.h>

#include <bit>

#include "analytics/runs/visitor_sketch.hpp"
#include "base/bytes.hpp"
#include "base/crypto.hpp"

namespace curto {

VisitorKey VisitorKey::random() {
  VisitorKey key;
  randombytes_buf(key.secret_.data(), key.secret_.size());
  return key;
}

Result<VisitorKey> VisitorKey::load(Database& database) {
  VisitorKey key;
  bool found = false;
  const auto read = [&](Connection& connection) {
    connection.query("SELECT secret FROM click_visitor_key", {}, [&](const Row& row) {
      std::string_view secret = row.text(0);
      found = take_bytes(secret, key.secret_);
    });
  };
  Status status = database.read(read);
  if (status && !found) {
    status = database.apply([&](Connection& connection) {
      const std::string secret = random_bytes(key.secret_.size());
      connection.execute("INSERT INTO click_visitor_key (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING",
                         {Blob{secret}});
      read(connection);
    });
  }
  if (!status) return status.error();
  return key;
}

std::uint64_t VisitorKey::digest(std::string_view bytes) const {
  std::array<unsigned char, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), secret_.data());
  return std::bit_cast<std::uint64_t>(hash);
}

VisitorMark VisitorKey::mark(const IpAddress& address, std::uint64_t agent_digest) const {
  // The digest is keyed too, so nobody can pick a user agent that cancels out an address.
  auto words = std::bit_cast<std::array<std::uint64_t, 2>>(address.bytes);
  words[0] ^= agent_digest;
  return visitor_mark(digest({reinterpret_cast<const char*>(words.data()), sizeof words}));
}

}  // namespace curto
