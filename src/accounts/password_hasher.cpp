#include "accounts/password_hasher.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <future>

namespace curto {
namespace {

// OWASP's choice for Argon2id. A hash names its own costs, so raising these breaks none.
constexpr unsigned long long kPasses = 2;
constexpr std::size_t kMemoryBytes = 19 * std::size_t{1024} * 1024;
constexpr std::size_t kQueueLimit = 64;

thread_local bool on_hashing_thread = false;

}  // namespace

PasswordHasher::PasswordHasher(unsigned cpus)
    : pool_("passwords", Priority::background, std::clamp(cpus / 2, 1U, 2U), kQueueLimit) {
  // Picks the fastest code for this processor.
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
}

Result<std::string> PasswordHasher::hash(std::string_view password) {
  std::array<char, crypto_pwhash_STRBYTES> text{};
  int failed = 0;
  const Status ran = run([&] {
    failed = crypto_pwhash_str_alg(text.data(), password.data(), password.size(), kPasses, kMemoryBytes,
                                   crypto_pwhash_ALG_ARGON2ID13);
  });
  if (!ran) return ran.error();
  if (failed != 0) return unavailable("There is no memory left to hash a password. Try again shortly.");
  return std::string(text.data());
}

Result<bool> PasswordHasher::verify(const std::string& hash, std::string_view password) {
  if (hash.empty()) {
    const Result<std::string> wasted = this->hash(password);
    return wasted ? Result<bool>(false) : wasted.error();
  }
  bool matches = false;
  const Status ran =
      run([&] { matches = crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0; });
  return ran ? Result<bool>(matches) : ran.error();
}

Status PasswordHasher::submit(std::function<void()> task) {
  const bool queued = pool_.submit([task = std::move(task)] {
    on_hashing_thread = true;
    task();
  });
  return queued ? Status{} : unavailable("Too many passwords are waiting to be checked. Try again shortly.");
}

Status PasswordHasher::run(FunctionRef<void()> work) {
  if (on_hashing_thread) {
    work();
    return {};
  }
  const auto task = std::make_shared<std::packaged_task<void()>>(work);
  std::future<void> done = task->get_future();
  Status queued = submit([task] { (*task)(); });
  if (queued) done.get();
  return queued;
}

}  // namespace curto
