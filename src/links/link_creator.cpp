#include "links/link_creator.hpp"

#include <fmt/core.h>

#include <future>
#include <map>

#include "base/text.hpp"
#include "links/link_claims.hpp"
#include "store/idempotency_store.hpp"
#include "store/link_store.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxIdempotencyKeyCharacters = 255;
// Each takes tens of milliseconds to hash.
constexpr std::size_t kMaxPasswordsInACall = 20;

}  // namespace

// A request that nothing has refused so far.
struct LinkCreator::Item : LinkPlan {
  // As it was typed, until it is hashed. Empty for none.
  std::string password;
  // Among the batch's results.
  std::size_t place = 0;
};

struct LinkCreator::Batch {
  Principal principal;
  std::shared_ptr<const WorkspacePolicy> policy;
  Done done;
  std::vector<Item> items;
  std::vector<Result<CreatedLink>> results;
  std::size_t unfinished = 0;
  // By password.
  std::map<std::string, std::string> hashes;

  // Takes an outcome for each item. One that failed becomes its result, and the item goes no further.
  void sift(const std::vector<Status>& outcomes) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!outcomes[i]) results[items[i].place] = outcomes[i].error();
    }
    std::erase_if(items, [this](const Item& item) { return !results[item.place]; });
  }
};

void LinkCreator::create(const Principal& principal, std::vector<Result<CreateRequest>> requests, Done done) {
  Result<std::shared_ptr<const WorkspacePolicy>> policy = parts_.policies.get(principal.workspace);
  if (!policy) return done({requests.size(), policy.error()});

  const auto batch = std::make_shared<Batch>(Batch{principal, std::move(*policy), std::move(done)});
  batch->items.reserve(requests.size());
  for (Result<CreateRequest>& request : requests) {
    Result<Item> item = request ? check(*batch, *request) : request.error();
    if (item) batch->items.emplace_back(std::move(*item)).place = batch->results.size();
    batch->results.push_back(item ? Result<CreatedLink>(CreatedLink{}) : item.error());
  }
  // The limits come first, since hashing is slow and screening may ask a provider.
  batch->sift(admit(*batch));
  batch->sift(complete(*batch));
  batch->sift(screen(*batch));
  submit(batch);
}

Result<CreatedLink> LinkCreator::create_and_wait(const Principal& principal, CreateRequest request) {
  const auto outcome = std::make_shared<std::promise<Result<CreatedLink>>>();
  std::future<Result<CreatedLink>> created = outcome->get_future();
  create(principal, {std::move(request)},
         [outcome](std::vector<Result<CreatedLink>> results) { outcome->set_value(std::move(results.front())); });
  return created.get();
}

Status LinkCreator::check_alias(const Principal& principal, std::string_view alias, std::string_view domain) {
  const auto policy = parts_.policies.get(principal.workspace);
  if (!policy) return policy.error();
  const Result<std::string> code = parts_.checker.check_alias(alias, **policy);
  if (!code) return code.error();
  const Result<DomainId> id = parts_.domains.find_usable(principal.workspace, domain);
  if (!id) return id.error();
  Status free;
  const Status read = parts_.primary.read([&](Connection& connection) {
    if (const auto routes = check_alias_is_free(connection, {*id, *code}, principal.workspace); !routes)
      free = routes.error();
  });
  return read ? free : read;
}

Result<LinkCreator::Item> LinkCreator::check(const Batch& batch, CreateRequest& request) const {
  const Principal& principal = batch.principal;
  LinkInput& input = request.input;
  if (!input.destination) return invalid("long_url", "long_url is required.");
  if (const Status checked = parts_.checker.check(input, *batch.policy); !checked) return checked.error();
  const Result<DomainId> domain = parts_.domains.find_usable(principal.workspace, request.domain);
  if (!domain) return domain.error();
  Result<std::string> key = parse_line(request.idempotency_key, "idempotency_key", kMaxIdempotencyKeyCharacters);
  if (!key) return key.error();

  Link link{.workspace = principal.workspace,
            .creator_key = principal.key,
            .creator_user = principal.user,
            .name = {*domain, input.alias.value_or("")},
            .is_alias = input.alias.has_value()};
  std::string password = std::exchange(input.password, std::nullopt).value_or(std::nullopt).value_or("");
  input.apply_to(link.settings);
  if (const Status consistent = check_consistency(link); !consistent) return consistent.error();
  const bool reuse = request.reuse_existing && password.empty();
  return Item{{std::move(link), std::move(*key), reuse}, std::move(password)};
}

std::vector<Status> LinkCreator::admit(const Batch& batch) {
  std::vector<CreateLimiter::Destinations> destinations;
  destinations.reserve(batch.items.size());
  for (const Item& item : batch.items) destinations.push_back(destinations_of(item.link.settings));
  return parts_.limiter.admit(batch.principal, batch.policy->quotas, destinations);
}

std::vector<Status> LinkCreator::complete(Batch& batch) {
  std::vector<Status> outcomes;
  for (Item& item : batch.items) {
    Status status = item.password.empty() ? Status{} : hash_password(batch, item);
    if (status) status = give_id(item.link);
    outcomes.push_back(status);
    if (!status && status.error().kind == ErrorKind::unavailable) {
      // The rest of a bulk call must not each wait for what is down.
      outcomes.resize(batch.items.size(), status);
      break;
    }
  }
  return outcomes;
}

Status LinkCreator::hash_password(Batch& batch, Item& item) {
  const std::string password = std::exchange(item.password, {});
  if (batch.hashes.size() >= kMaxPasswordsInACall && !batch.hashes.contains(password)) {
    return invalid("password", fmt::format("One call can have at most {} different passwords.", kMaxPasswordsInACall));
  }
  std::string& hash = batch.hashes[password];

  // An idempotency key's record holds nothing of a password, so a retry's is checked against its link's own hash.
  const Result<std::optional<Link>> earlier = parts_.primary.fetch([&](Connection& connection) {
    const auto record =
        idempotency_store::find(connection, item.link.workspace, item.idempotency_key, parts_.clock.now());
    return record ? link_store::find(connection, record->link) : std::nullopt;
  });
  if (!earlier) return earlier.error();
  if (const std::optional<Link>& link = *earlier; link && (hash.empty() || link->settings.password_hash != hash)) {
    const std::string& stored = link->settings.password_hash;
    const Result<bool> same = stored.empty() ? false : parts_.hasher.verify(stored, password);
    if (!same || !*same) return same ? idempotency_key_was_used() : same.error();
    hash = stored;
  }
  if (hash.empty()) {
    Result<std::string> hashed = parts_.hasher.hash(password);
    if (!hashed) return hashed.error();
    hash = std::move(*hashed);
  }
  item.link.settings.password_hash = hash;
  return {};
}

Status LinkCreator::give_id(Link& link) {
  Result<CodeAllocator::Allocation> allocation = parts_.codes.next();
  if (!allocation) return allocation.error();
  link.id = allocation->id;
  if (!link.is_alias) link.name.code = std::move(allocation->code);
  return {};
}

std::vector<Status> LinkCreator::screen(Batch& batch) const {
  std::vector<Link*> links;
  links.reserve(batch.items.size());
  for (Item& item : batch.items) links.push_back(&item.link);
  return parts_.checker.screen(batch.principal, links);
}

void LinkCreator::submit(const std::shared_ptr<Batch>& batch) {
  if (batch->items.empty()) return batch->done(std::move(batch->results));
  batch->unfinished = batch->items.size();
  std::vector<GroupCommit::Job> jobs;
  jobs.reserve(batch->items.size());
  for (const Item& item : batch->items) {
    const auto store = [this, batch, &item](Transaction& transaction) {
      batch->results[item.place] = store_plan(transaction, item, batch->principal, *batch->policy, parts_.codes);
      return Status{};
    };
    const auto finish = [batch, &item](const Status& committed) {
      if (!committed) batch->results[item.place] = committed.error();
      if (--batch->unfinished == 0) batch->done(std::move(batch->results));
    };
    jobs.push_back({store, finish});
  }
  parts_.writer.submit(std::move(jobs));
}

}  // namespace curto
