#pragma once

#include "base/descriptor.hpp"
#include "base/ip_address.hpp"
#include "base/result.hpp"

namespace curto::net {

// A listening socket. Connections queue from the moment that it is open.
class Listener {
 public:
  struct Accepted {
    // Empty when nothing was accepted; errno then says why.
    Descriptor socket;
    IpAddress peer;
  };

  // Port 0 picks a free port. [::] takes IPv4 too.
  static Result<Listener> open(const Endpoint& endpoint);

  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
  [[nodiscard]] int descriptor() const { return socket_.get(); }
  [[nodiscard]] Accepted accept() const;
  // Refuses new connections from now on.
  void shut() const;

 private:
  Listener(Descriptor socket, const Endpoint& endpoint) : socket_(std::move(socket)), endpoint_(endpoint) {}

  Descriptor socket_;
  Endpoint endpoint_;
};

}  // namespace curto::net
