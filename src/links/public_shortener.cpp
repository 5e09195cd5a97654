#include "links/public_shortener.hpp"

#include "accounts/guess_throttle.hpp"
#include "base/crypto.hpp"
#include "base/metrics.hpp"
#include "model/altcha.hpp"
#include "store/account_store.hpp"
#include "store/challenge_store.hpp"

namespace curto {
namespace {

constexpr Duration kChallengeLifetime = std::chrono::minutes(10);
// Far longer than a challenge lives, so clocks that differ let none be used twice.
constexpr Duration kMemory = std::chrono::hours(1);
constexpr std::int64_t kLinksInADoubling = 4;
constexpr std::int64_t kMostDoublings = 6;

unsigned doublings_for(Connection& connection, std::string_view client, Time now) {
  return challenge_store::count_spent(connection, client, now - kMemory, kMostDoublings * kLinksInADoubling) /
         kLinksInADoubling;
}

}  // namespace

Status PublicShortener::start() {
  Status read = parts_.primary.apply([&](Connection& connection) { secret_ = challenge_store::secret(connection); });
  if (!read) return read;
  const Result<std::string> name = parse_workspace_name(parts_.settings.public_workspace, "public.workspace");
  return name ? outcome(find_workspace()) : name.error();
}

Result<std::string> PublicShortener::challenge(const IpAddress& address) {
  const Time now = parts_.clock.now();
  const Result<unsigned> doublings =
      parts_.primary.fetch([&](Connection& connection) { return doublings_for(connection, client_of(address), now); });
  if (!doublings) return doublings.error();
  return altcha::to_signed_json(
      altcha::make_challenge(parts_.settings.public_work, *doublings, now + kChallengeLifetime), secret_);
}

void PublicShortener::shorten(Principal visitor, std::string destination, std::string_view answer,
                              LinkCreator::Done done) {
  // A typing mistake does not use up the answer.
  Status allowed = outcome(parts_.checker.check_destination(destination));
  if (allowed) allowed = spend(answer, visitor.address.value());
  if (!allowed && allowed.error().field == "altcha") metrics::add(metrics::Counter::proofs_refused);
  const Result<WorkspaceId> workspace = allowed ? find_workspace() : allowed.error();
  if (!workspace) return done({workspace.error()});
  visitor.workspace = *workspace;
  visitor.role = Role::editor;
  visitor.is_anonymous = true;
  parts_.creator.create(visitor, {CreateRequest{.input = {.destination = std::move(destination)}}}, std::move(done));
}

Status PublicShortener::forget_old_answers() {
  return parts_.primary.apply(
      [&](Connection& connection) { challenge_store::forget_before(connection, parts_.clock.now() - kMemory); });
}

std::string PublicShortener::client_of(const IpAddress& address) const {
  return hmac_sha256(secret_, "client " + network_of(address)).substr(0, 8);
}

Status PublicShortener::spend(std::string_view answer, const IpAddress& address) {
  const Time now = parts_.clock.now();
  const Result<altcha::Challenge> solved = altcha::check_answer(answer, secret_, now);
  if (!solved) return solved.error();
  const std::string client = client_of(address);
  return parts_.primary.write([&](Connection& connection) -> Status {
    connection.lock("challenges " + to_hex(client));
    const std::int64_t due =
        altcha::make_challenge(parts_.settings.public_work, doublings_for(connection, client, now), now).work();
    if (!challenge_store::spend(connection, solved->nonce, client, now)) {
      return conflict("The challenge was used before. Solve a new one.", "altcha");
    }
    // Easy challenges that were laid by, or fetched from elsewhere, are no way round the harder ones. One step is let
    // pass, since someone else at the address may have made a link while this one was being solved.
    if (2 * solved->work() >= due) return {};
    return invalid("altcha", "The challenge is too easy for an address that has made so many links. Solve a new one.");
  });
}

// It is looked up each time, since an operator may erase it.
Result<WorkspaceId> PublicShortener::find_workspace() {
  const std::string& handle = parts_.settings.public_workspace;
  const Result<std::optional<Workspace>> known =
      parts_.primary.fetch([&](Connection& connection) { return account_store::find_by_handle(connection, handle); });
  if (!known) return known.error();
  if (*known) return (*known)->id;
  const Result<Principal> maker = parts_.keys.operator_in(handle);
  return maker ? Result<WorkspaceId>(maker->workspace) : maker.error();
}

}  // namespace curto
