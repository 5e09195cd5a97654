#pragma once

#include <stop_token>

#include "api/peers/peer.hpp"
#include "api/services.hpp"
#include "app/account_parts.hpp"
#include "app/moderation_parts.hpp"
#include "app/write_path.hpp"

namespace curto {

// The calls that only a node with the API role answers. The API's pool and the writer must stop before it goes.
class ApiParts {
 public:
  struct Needs {
    const Settings& settings;
    const PublicUrl& url;
    const Stores& stores;
    const Clock& clock;
    DomainDirectory& domains;
    DomainService& domain_service;
    AccountParts& accounts;
    WritePath& writes;
    Statistics& statistics;
    WorkerPool& pool;
  };

  explicit ApiParts(const Needs& needs);

  Status add_endpoints(api::Endpoints& endpoints);
  // An import that is running ends after its present batch.
  void stop_imports();

 private:
  Needs needs_;
  Database& primary_;
  std::stop_source imports_wanted_;
  WorkerPool import_pool_{"imports", Priority::background, 1, 1024};
  LinkFinder finder_;
  api::Services services_;
  api::peers::PeerServices peers_;
  std::optional<ModerationParts> moderation_;
};

}  // namespace curto
