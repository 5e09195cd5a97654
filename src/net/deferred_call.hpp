#pragma once

#include <memory>

#include "http/handler.hpp"
#include "net/inbox.hpp"

namespace curto::net {

class Connection;

std::shared_ptr<http::Call> make_deferred_call(const http::Request& request, std::weak_ptr<Connection> connection,
                                               std::shared_ptr<Inbox> inbox);

}  // namespace curto::net
