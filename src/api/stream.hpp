#pragma once

#include <functional>
#include <string>

#include "base/worker_pool.hpp"
#include "http/response.hpp"

namespace curto::api {

// Makes `response` stream what `next_piece` returns, until that is empty. It is called on `pool`, one call at a time
// and only when the client has taken the last piece, so it may block but must hold no transaction between calls.
inline void stream_from(http::Response& response, WorkerPool& pool, std::function<Result<std::string>()> next_piece) {
  const auto source = std::make_shared<decltype(next_piece)>(std::move(next_piece));
  response.stream = [&pool, source](const http::PieceSink& sink) {
    if (!pool.submit([source, sink] { sink((*source)()); })) sink(unavailable("The API is too busy."));
  };
}

}  // namespace curto::api
