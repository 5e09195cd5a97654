#include "accounts/key_service.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "store/account_store.hpp"

namespace curto {
namespace {

// Lets secret scanners, and people, tell what a key is for.
constexpr std::string_view kKeyPrefix = "curto_";
constexpr std::size_t kKeyBytes = 20;
constexpr std::size_t kKeySize = kKeyPrefix.size() + 2 * kKeyBytes;
constexpr Duration kMemoryTime{500};
constexpr std::size_t kKeysRemembered = 4096;
constexpr std::size_t kMaxWorkspaceCharacters = 100;

}  // namespace

Result<WorkspaceId> KeyService::in_workspace(std::string_view name, FunctionRef<void(Connection&, WorkspaceId)> work) {
  const Result<std::string> checked = parse_line(name, "workspace", kMaxWorkspaceCharacters);
  if (!checked) return checked.error();
  if (checked->empty()) return invalid("workspace", "A workspace's name cannot be empty.");
  WorkspaceId workspace = 0;
  const Status written = database_.apply([&](Connection& connection) {
    workspace = account_store::ensure_workspace(connection, *checked, clock_.now());
    work(connection, workspace);
  });
  return written ? Result<WorkspaceId>(workspace) : written.error();
}

Result<std::string> KeyService::create(std::string_view workspace, Role role) {
  const std::string key = std::string(kKeyPrefix) + to_hex(random_bytes(kKeyBytes));
  const Result<WorkspaceId> stored = in_workspace(workspace, [&](Connection& connection, WorkspaceId id) {
    account_store::insert_key(connection, id, role, sha256(key), clock_.now());
  });
  return stored ? Result<std::string>(key) : stored.error();
}

Result<Principal> KeyService::operator_in(std::string_view workspace) {
  const Result<WorkspaceId> id = in_workspace(workspace, [](Connection& /*connection*/, WorkspaceId /*id*/) {});
  return id ? Result<Principal>({.workspace = *id, .role = Role::operator_}) : id.error();
}

Result<bool> KeyService::has_keys() {
  return database_.fetch([](Connection& connection) { return account_store::has_keys(connection); });
}

Result<Principal> KeyService::authenticate(std::string_view key) {
  const Error unknown{.kind = ErrorKind::unauthenticated, .message = "The API key is not known."};
  if (key.size() != kKeySize) return unknown;
  // Taken first, so that a slow read is not remembered for longer.
  const Time asked = clock_.now();
  const std::string hash = sha256(key);
  const auto found = database_.fetch([&](Connection& connection) { return account_store::find_key(connection, hash); });
  if (!found) return found.error();
  const std::optional<Principal>& principal = *found;
  if (!principal) return unknown;
  const std::scoped_lock lock(mutex_);
  if (remembered_.size() >= kKeysRemembered) remembered_.clear();
  remembered_[hash] = {*principal, asked};
  return *principal;
}

std::optional<Principal> KeyService::recall(std::string_view key) {
  if (key.size() != kKeySize) return std::nullopt;
  const std::string hash = sha256(key);
  const std::scoped_lock lock(mutex_);
  const auto found = remembered_.find(hash);
  if (found == remembered_.end() || std::chrono::abs(clock_.now() - found->second.at) >= kMemoryTime)
    return std::nullopt;
  return found->second.principal;
}

}  // namespace curto
