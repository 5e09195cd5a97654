#include "abuse/create_limiter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "abuse/limits/networks.hpp"
#include "base/metrics.hpp"
#include "base/settings.hpp"
#include "model/registrable_domain.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

struct Period {
  Duration length;
  std::string_view name;
};
constexpr Period kMinute{std::chrono::minutes(1), "a minute"};
constexpr Period kHour{std::chrono::hours(1), "an hour"};
constexpr Period kDay{std::chrono::days(1), "a day"};

struct Limit {
  // What it counts by, in messages and metrics.
  std::string_view kind;
  // What sets it.
  std::string_view source;
  // Nothing is no limit.
  Quota count;
  Period period = kMinute;
};

constexpr std::string_view kSecondFactor = "second_factor";

Quota unless_zero(std::int64_t count) { return count == 0 ? Quota{} : count; }

// The limits for one kind of caller. Those that are not set follow the account's, so that one setting moves them all.
struct Limits {
  Limit account, key, workspace, address, network, domain;

  Limits(const Settings& settings, const Quotas& quotas, bool is_anonymous) {
    const auto rate = [&](std::optional<unsigned> given, std::int64_t accounts) {
      return unless_zero(given ? *given : accounts * settings.create_per_minute);
    };
    account = {"account", "the setting limits.create_per_minute", settings.create_per_minute};
    key = {"key", "the setting limits.create_per_key", rate(settings.create_per_key, 0)};
    workspace = {"workspace", "the setting limits.create_per_workspace", rate(settings.create_per_workspace, 5)};
    address = {"address", "the setting limits.create_per_address", rate(settings.create_per_address, 5)};
    network = {"network", "the setting limits.create_per_network", rate(settings.create_per_network, 25)};
    domain = {"domain", "the setting limits.create_per_domain", rate(settings.create_per_domain, 10)};
    if (quotas.creates_per_minute) workspace = {"workspace", "its quota creates_per_minute", quotas.creates_per_minute};
    if (!is_anonymous) return;
    // These are counted apart, so that strangers cannot use up what accounts need.
    const std::int64_t hourly = settings.public_create_per_hour;
    address = {"address", "the setting public.create_per_hour", unless_zero(hourly), kHour};
    network = {"network", "20 times public.create_per_hour", unless_zero(20 * hourly), kHour};
    domain = {"domain", "50 times public.create_per_hour", unless_zero(50 * hourly), kHour};
  }
};

}  // namespace

// The allowances that one call draws on, each of them once.
class CreateLimiter::Claims {
 public:
  explicit Claims(const Limits& in_force) : limits(in_force) {}

  void add(Demand& demand, const Limit& limit, const std::string& name) {
    if (!limit.count) return;
    // With the rate in it, a new one holds at once.
    std::string subject = fmt::format("{} {} {} {}", limit.kind, *limit.count, limit.period.name, name);
    const auto [found, is_new] = places_.try_emplace(subject, allowances.size());
    if (is_new) {
      allowances.push_back({std::move(subject), *limit.count, limit.period.length});
      reasons_.emplace_back(limit, name);
    }
    if (std::ranges::count(demand, found->second) == 0) demand.push_back(found->second);
  }

  [[nodiscard]] Error refusal(const Shortage& shortage) const {
    const auto& [limit, name] = reasons_.at(shortage.allowance);
    metrics::add(metrics::LabelledCounter::rate_limited, limit.kind);
    const std::string amount = fmt::format("{} new links {} ({})", *limit.count, limit.period.name, limit.source);
    if (limit.kind == kSecondFactor) {
      return forbidden(fmt::format("Turn on two-step login in your account to make more than {}.", amount));
    }
    const std::string who = limit.kind == "domain" ? "The destination " + name : fmt::format("This {}", limit.kind);
    return {.kind = ErrorKind::rate_limited,
            .message = fmt::format("{} has reached its limit of {}.", who, amount),
            .retry_after = std::chrono::ceil<std::chrono::seconds>(shortage.wait)};
  }

  const Limits limits;
  std::vector<Allowance> allowances;
  // What every link of the call takes.
  Demand of_caller;

 private:
  std::map<std::string, std::size_t> places_;
  std::vector<std::pair<Limit, std::string>> reasons_;
};

CreateLimiter::CreateLimiter(const Settings& settings, Sources sources, Database& primary, const Clock& clock)
    : settings_(settings),
      networks_(sources.networks),
      primary_(primary),
      exempt_(settings),
      book_(sources.shared, clock) {}

std::vector<Status> CreateLimiter::admit(const Principal& principal, const Quotas& quotas,
                                         std::span<const Destinations> links) {
  std::vector<Status> results(links.size());
  if (settings_.create_per_minute == 0 || principal.is_command() || links.empty()) return results;
  Claims claims(Limits(settings_, quotas, principal.is_anonymous));
  if (const Status claimed = claim_for_caller(claims, principal); !claimed) return {links.size(), claimed};

  std::vector<Demand> demands(links.size(), claims.of_caller);
  for (std::size_t i = 0; i < links.size() && claims.limits.domain.count; ++i) {
    for (const std::string_view destination : links[i]) {
      claims.add(demands[i], claims.limits.domain, registrable_domain(host_of(destination)));
    }
  }
  const AllowanceBook::Shortages shortages = book_.take(claims.allowances, demands);
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (shortages[i]) results[i] = claims.refusal(*shortages[i]);
  }
  return results;
}

Status CreateLimiter::admit(const Principal& principal, const Quotas& quotas, std::string_view destination) {
  const std::array links{destination.empty() ? Destinations{} : Destinations{destination}};
  return admit(principal, quotas, links).front();
}

Status CreateLimiter::claim_for_caller(Claims& claims, const Principal& principal) {
  const Limits& limits = claims.limits;
  const auto claim = [&](const Limit& limit, const auto& name) {
    claims.add(claims.of_caller, limit, fmt::format("{}", name));
  };
  if (principal.user) claim(limits.account, *principal.user);
  if (principal.key && !principal.user) claim(limits.account, fmt::format("key {}", *principal.key));
  if (principal.key) claim(limits.key, *principal.key);
  claim(limits.workspace, principal.workspace);

  const ClientId client = principal.address ? client_id(*principal.address) : kLocalClient;
  if (client != kLocalClient && !exempt_.contain(*principal.address)) {
    claim(limits.address, client);
    if (const auto network = networks_ == nullptr ? std::nullopt : networks_->find(*principal.address)) {
      claim(limits.network, *network);
    }
  }

  if (settings_.second_factor_above == 0 || !principal.user) return {};
  const Result<std::optional<User>> user =
      primary_.fetch([&](Connection& connection) { return user_store::find_user(connection, *principal.user); });
  if (!user) return user.error();
  // A user with no password logs in at the OpenID provider, whose job a second factor is.
  if (*user && !(*user)->has_totp() && !(*user)->password_hash.empty()) {
    claim({kSecondFactor, "the setting limits.second_factor_above", settings_.second_factor_above, kDay},
          *principal.user);
  }
  return {};
}

}  // namespace curto
