#pragma once

#include <memory>
#include <string>

#include "analytics/click_buffer.hpp"
#include "http/handler.hpp"
#include "redirect/resolver.hpp"

namespace curto {

// Answers visits, on one event loop. A cache hit takes no lock, allocates nothing and touches no store.
class Redirector {
 public:
  Redirector(LocalCache& cache, Resolver& resolver, std::unique_ptr<ClickBuffer> clicks)
      : cache_(cache), resolver_(resolver), clicks_(std::move(clicks)) {}

  // `path` is the request's, from the slash before the code.
  void handle(std::string_view path, const http::Request& request, http::Exchange& exchange);
  // Starts the link's entry on its way from memory, which takes longer than the rest of handling it.
  void anticipate(std::string_view path);
  void tick(Time now) { clicks_->tick(now); }

 private:
  void resolve(http::Exchange& exchange);
  void answer(const std::optional<Route>& route, const http::Request& request, http::Exchange& exchange);

  LocalCache::Reader cache_;
  Resolver& resolver_;
  std::unique_ptr<ClickBuffer> clicks_;
  // Kept for their buffers.
  std::string code_;
  Spelling spelling_;
};

}  // namespace curto
