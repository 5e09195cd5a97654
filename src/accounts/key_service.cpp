#include "accounts/key_service.hpp"

#include "accounts/account_change.hpp"
#include "base/crypto.hpp"
#include "store/account_store.hpp"
#include "store/key_store.hpp"

namespace curto {
namespace {

// Nothing longer is hashed on an event loop.
constexpr std::size_t kMaxKeyBytes = 55;
constexpr Duration kUsePrecision = std::chrono::minutes(1);

}  // namespace

Result<std::string> KeyService::create(std::string_view workspace, Role role) {
  const Result<std::string> handle = parse_workspace_name(workspace, "workspace");
  if (!handle) return handle.error();
  Result<std::string> secret = std::string{};
  const Status written = database_.apply([&](Connection& connection) {
    AccountChange change(connection, {}, clock_.now());
    ApiKey key{.workspace = change.workspace_with_handle(*handle).id, .role = role};
    secret = change.add_key(key);
  });
  return written ? secret : written.error();
}

Result<Principal> KeyService::operator_in(std::string_view workspace) {
  const Result<std::string> handle = parse_workspace_name(workspace, "workspace");
  if (!handle) return handle.error();
  Principal principal{.role = Role::operator_};
  const Status written = database_.apply([&](Connection& connection) {
    principal.workspace = AccountChange(connection, {}, clock_.now()).workspace_with_handle(*handle).id;
  });
  return written ? Result<Principal>(principal) : written.error();
}

Result<Principal> KeyService::authenticate(std::string_view key) {
  const std::string hash = sha256(key);
  return memory_.get(hash, [&]() -> Result<Principal> {
    const Time now = clock_.now();
    std::optional<ApiKey> found;
    std::optional<Role> role;
    const Status read = database_.read([&](Connection& connection) {
      found = key_store::find_key_by_hash(connection, hash);
      role = found ? current_role(connection, *found, now) : std::nullopt;
    });
    if (!read) return read.error();
    if (!role) return unauthenticated(found ? "The API key has expired." : "The API key is not known.");
    if (found->last_used_at < now - kUsePrecision) {
      const std::scoped_lock lock(mutex_);
      unsaved_uses_[found->id] = now;
    }
    return Principal{found->workspace, *role, found->id, found->user ? std::optional(found->user->id) : std::nullopt};
  });
}

std::optional<Principal> KeyService::recall(std::string_view key) {
  return key.size() > kMaxKeyBytes ? std::nullopt : memory_.recall(sha256(key));
}

Status KeyService::save_uses() {
  std::unique_lock lock(mutex_);
  const std::map<KeyId, Time> uses = std::exchange(unsaved_uses_, {});
  lock.unlock();
  if (uses.empty()) return {};
  return database_.apply([&](Connection& connection) {
    account_store::lock(connection);
    for (const auto& [key, at] : uses) key_store::note_use(connection, key, at);
  });
}

}  // namespace curto
