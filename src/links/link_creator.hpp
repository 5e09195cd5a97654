#pragma once

#include <functional>
#include <vector>

#include "abuse/create_limiter.hpp"
#include "accounts/policy_service.hpp"
#include "links/link_checker.hpp"
#include "links/link_plan.hpp"

namespace curto {

struct CreateRequest {
  LinkInput input;
  std::string domain;
  // The same key gives the same link again, for 24 hours.
  std::string idempotency_key;
  bool reuse_existing = false;
};

// Every new link is made here, but for those of an import.
class LinkCreator {
 public:
  using Done = std::function<void(std::vector<Result<CreatedLink>>)>;

  struct Parts {
    const LinkChecker& checker;
    const DomainDirectory& domains;
    PolicyService& policies;
    CreateLimiter& limiter;
    PasswordHasher& hasher;
    CodeAllocator& codes;
    Database& primary;
    GroupCommit& writer;
    const Clock& clock;
  };

  explicit LinkCreator(const Parts& parts) : parts_(parts) {}

  // Checks each request on the calling thread, which must not be an event loop, and does not wait for the commit.
  // `done` gets a result for each request, in order, once the links are durable and redirect on this node. It is called
  // on this thread or the writer's. A request that is already an error keeps its place.
  void create(const Principal& principal, std::vector<Result<CreateRequest>> requests, Done done);
  // The same for one link. Blocks.
  Result<CreatedLink> create_and_wait(const Principal& principal, CreateRequest request);

  // Whether a create with this alias would get it, but for a race. Blocks.
  Status check_alias(const Principal& principal, std::string_view alias, std::string_view domain);

 private:
  struct Item;
  struct Batch;

  // The steps of a create, in order. Those that take the batch give an outcome for each of its items.
  Result<Item> check(const Batch& batch, CreateRequest& request) const;
  std::vector<Status> admit(const Batch& batch);
  std::vector<Status> complete(Batch& batch);
  std::vector<Status> screen(Batch& batch) const;
  void submit(const std::shared_ptr<Batch>& batch);

  Status hash_password(Batch& batch, Item& item);
  Status give_id(Link& link);

  Parts parts_;
};

}  // namespace curto
