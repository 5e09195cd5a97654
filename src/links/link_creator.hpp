#pragma once

#include <functional>
#include <vector>

#include "abuse/create_limiter.hpp"
#include "links/code_allocator.hpp"
#include "links/link_input.hpp"
#include "model/principal.hpp"
#include "store/group_commit.hpp"

namespace curto {

struct CreateRequest {
  LinkInput input;
  std::string domain;
  // The same key gives the same link again, for 24 hours.
  std::string idempotency_key;
  bool reuse_existing = false;
};

struct CreatedLink {
  Link link;
  // False where an idempotency key or reuse_existing gave an earlier link.
  bool is_new = true;
};

class LinkCreator {
 public:
  using Done = std::function<void(std::vector<Result<CreatedLink>>)>;

  LinkCreator(const LinkRules& rules, CreateLimiter& limiter, CodeAllocator& codes, GroupCommit& writer)
      : rules_(rules), limiter_(limiter), codes_(codes), writer_(writer) {}

  // Checks each request on the calling thread, which must not be an event loop, and does not wait for the commit.
  // `done` gets a result for each request, in order, once the links are durable and redirect on this node. It is called
  // on this thread or the writer's. A request that is already an error keeps its place.
  void create(const Principal& principal, std::vector<Result<CreateRequest>> requests, Done done);

 private:
  struct Plan;
  struct Batch;

  Result<Plan> plan(const Principal& principal, CreateRequest request);
  Result<CreatedLink> write(Transaction& transaction, const Plan& plan);
  Result<CreatedLink> insert(Transaction& transaction, Link link);

  const LinkRules& rules_;
  CreateLimiter& limiter_;
  CodeAllocator& codes_;
  GroupCommit& writer_;
};

}  // namespace curto
