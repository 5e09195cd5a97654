#pragma once

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <string_view>

#include "base/descriptor.hpp"

// Past the C library, whose recv and send spend a hundredth of a redirect on making the thread cancellable.
namespace curto::net {

inline long receive_bytes(const Descriptor& socket, std::span<char> buffer) {
  return syscall(SYS_recvfrom, socket.get(), buffer.data(), buffer.size(), 0, nullptr, nullptr);
}

inline long send_bytes(const Descriptor& socket, std::string_view bytes) {
  return syscall(SYS_sendto, socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL, nullptr, 0);
}

inline bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace curto::net
