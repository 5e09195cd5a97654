#include "links/link_creator.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "links/alias_claim.hpp"
#include "model/route.hpp"
#include "store/idempotency_store.hpp"
#include "store/link_store.hpp"
#include "store/route_store.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxIdempotencyKeyCharacters = 255;
// After this many taken codes in a row, the space of that length is nearly full, and the next code is longer.
constexpr unsigned kTriesForALength = 8;

std::optional<Link> find_reusable(Transaction& transaction, const Link& wanted) {
  const std::string settings = fingerprint(wanted.settings, "");
  transaction.connection.lock(fmt::format("reuse {} {}", wanted.workspace, settings));
  std::optional<Link> link = wanted.is_alias ? link_store::find(transaction.connection, wanted.name)
                                             : link_store::find_reusable(transaction.connection, wanted.workspace,
                                                                         wanted.name.domain, wanted.settings);
  const bool fits = link && link->workspace == wanted.workspace &&
                    link->status_at(transaction.now) == LinkStatus::active &&
                    fingerprint(link->settings, "") == settings;
  return fits ? link : std::nullopt;
}

// A generated code must not be taken, and must not catch visitors who mistype somebody's alias.
bool suits_generated_code(std::string_view routes, std::string_view code) {
  for (std::size_t spellings = 1; const std::optional<Route> route = take_route(routes); ++spellings) {
    if (route->code == code || route->is_alias || spellings >= kMaxSpellings) return false;
  }
  return true;
}

Route to_route(const Link& link) {
  return {.link = link.id,
          .workspace = link.workspace,
          .code = link.name.code,
          .destination = link.settings.destination,
          .expires_at = link.settings.expires_at.value_or(Time::max()),
          .redirect_type = link.settings.redirect_type,
          .is_alias = link.is_alias,
          .is_active = link.status == LinkStatus::active,
          .forwards_query = link.settings.forward_query};
}

}  // namespace

struct LinkCreator::Plan {
  Link link;
  std::string idempotency_key;
  bool reuse_existing = false;
};

struct LinkCreator::Batch {
  std::vector<Result<CreatedLink>> results;
  std::size_t unfinished = 0;
  Done done;
};

void LinkCreator::create(const Principal& principal, std::vector<Result<CreateRequest>> requests, Done done) {
  const auto batch = std::make_shared<Batch>(Batch{.done = std::move(done)});
  std::vector<GroupCommit::Job> jobs;
  // Once there is no code, the rest of a bulk call must not each wait for one.
  std::optional<Error> outage;
  for (Result<CreateRequest>& request : requests) {
    Result<Plan> planned = request ? (outage ? *outage : plan(principal, std::move(*request))) : request.error();
    if (!planned) {
      if (planned.error().kind == ErrorKind::unavailable) outage = planned.error();
      batch->results.emplace_back(planned.error());
      continue;
    }
    const std::size_t index = batch->results.size();
    batch->results.emplace_back(CreatedLink{});
    jobs.push_back({.work =
                        [this, batch, index, plan = std::move(*planned)](Transaction& transaction) {
                          batch->results[index] = write(transaction, plan);
                          return Status{};
                        },
                    .done =
                        [batch, index](const Status& committed) {
                          if (!committed) batch->results[index] = committed.error();
                          if (--batch->unfinished == 0) batch->done(std::move(batch->results));
                        }});
  }
  batch->unfinished = jobs.size();
  if (jobs.empty()) return batch->done(std::move(batch->results));
  writer_.submit(std::move(jobs));
}

Result<LinkCreator::Plan> LinkCreator::plan(const Principal& principal, CreateRequest request) {
  LinkInput& input = request.input;
  if (!input.destination) return invalid("long_url", "long_url is required.");
  if (const Status checked = rules_.check(input); !checked) return checked.error();
  const Result<DomainId> domain = rules_.find_domain(request.domain);
  if (!domain) return domain.error();
  Result<std::string> key = parse_line(request.idempotency_key, "idempotency_key", kMaxIdempotencyKeyCharacters);
  if (!key) return key.error();
  if (const Status admitted = limiter_.admit(principal); !admitted) return admitted.error();
  Result<CodeAllocator::Allocation> allocation = codes_.next();
  if (!allocation) return allocation.error();

  Link link{.id = allocation->id,
            .workspace = principal.workspace,
            .creator_key = principal.key,
            .name = {*domain, input.alias.value_or(std::move(allocation->code))},
            .is_alias = input.alias.has_value()};
  input.apply_to(link.settings);
  return Plan{std::move(link), std::move(*key), request.reuse_existing};
}

Result<CreatedLink> LinkCreator::write(Transaction& transaction, const Plan& plan) {
  const Link& wanted = plan.link;
  const bool idempotent = !plan.idempotency_key.empty();
  std::string request_hash;
  if (idempotent) {
    request_hash = fingerprint(wanted.settings, fmt::format("{} {:d} {}", wanted.name.domain, plan.reuse_existing,
                                                            wanted.is_alias ? wanted.name.code : ""));
    const auto earlier =
        idempotency_store::find(transaction.connection, wanted.workspace, plan.idempotency_key, transaction.now);
    if (earlier && earlier->request_hash != request_hash) {
      return invalid("idempotency_key", "This idempotency key was used in the last 24 hours for another request.");
    }
    if (std::optional<Link> link = earlier ? link_store::find(transaction.connection, earlier->link) : std::nullopt) {
      return CreatedLink{std::move(*link), false};
    }
  }
  // Checked only now, so that a retry gets its link even after the link has expired.
  if (wanted.status_at(transaction.now) == LinkStatus::expired)
    return invalid("expires_at", "expires_at is in the past.");

  std::optional<Link> reused = plan.reuse_existing ? find_reusable(transaction, wanted) : std::nullopt;
  Result<CreatedLink> created = reused ? CreatedLink{std::move(*reused), false} : insert(transaction, wanted);
  if (created && idempotent) {
    idempotency_store::insert(transaction.connection, wanted.workspace, plan.idempotency_key,
                              {request_hash, created->link.name}, transaction.now);
  }
  return created;
}

Result<CreatedLink> LinkCreator::insert(Transaction& transaction, Link link) {
  Lookup lookup{lookup_key(link.name)};
  // A generated code needs no lock: no other node has its ID, and the unique index settles a race with an alias.
  if (link.is_alias) transaction.connection.lock(lookup.key);
  lookup.routes = route_store::read(transaction.connection, lookup.key);
  if (link.is_alias) {
    if (const Status free = check_alias_is_free(lookup.routes, link.name.code, link.workspace); !free)
      return free.error();
  }
  for (unsigned tries = 1; !link.is_alias && !suits_generated_code(lookup.routes, link.name.code); ++tries) {
    Result<CodeAllocator::Allocation> allocation = codes_.next_at_once(tries / kTriesForALength);
    if (!allocation) return allocation.error();
    link.id = allocation->id;
    link.name.code = std::move(allocation->code);
    lookup.key = lookup_key(link.name);
    lookup.routes = route_store::read(transaction.connection, lookup.key);
  }
  link.created_at = transaction.now;
  link_store::insert(transaction.connection, link);
  append_route(lookup.routes, to_route(link));
  transaction.changed.push_back(std::move(lookup));
  return CreatedLink{std::move(link)};
}

}  // namespace curto
