#include "net/dns_lookup.hpp"

#include <arpa/nameser.h>
#include <netdb.h>
#include <netinet/in.h>
#include <resolv.h>

#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/bytes.hpp"

namespace curto {
namespace {

using ResolverState = std::remove_pointer_t<res_state>;

constexpr int kSecondsForATry = 2;
constexpr int kTries = 2;

void use_server(ResolverState& state, const Endpoint& server) {
  const auto& bytes = server.address.bytes;
  state.nscount = 1;
  state.nsaddr_list[0] = {};
  if (server.address.is_v4()) {
    state.nsaddr_list[0] = {.sin_family = AF_INET, .sin_port = htons(server.port)};
    std::memcpy(&state.nsaddr_list[0].sin_addr, &bytes[12], 4);
    return;
  }
  // glibc keeps IPv6 servers apart, and frees them in res_nclose.
  sockaddr_in6*& address = state._u._ext.nsaddrs[0];
  if (address == nullptr) address = static_cast<sockaddr_in6*>(std::malloc(sizeof(sockaddr_in6)));
  *address = {.sin6_family = AF_INET6, .sin6_port = htons(server.port)};
  std::memcpy(&address->sin6_addr, bytes.data(), bytes.size());
}

std::string join_strings(std::string_view data) {
  std::string text;
  std::uint8_t length = 0;
  for (std::string_view part; take_bytes(data, length) && take_bytes(data, length, part);) text += part;
  return text;
}

}  // namespace

Result<std::vector<std::string>> look_up_txt(const std::string& name, const std::optional<Endpoint>& server) {
  const Error no_answer = unavailable("DNS gave no answer.");
  ResolverState state{};
  if (res_ninit(&state) != 0) return no_answer;
  const std::unique_ptr<ResolverState, void (*)(res_state)> closer(&state, res_nclose);
  state.retrans = kSecondsForATry;
  state.retry = kTries;
  if (server) use_server(state, *server);

  std::vector<std::string> records;
  std::vector<unsigned char> reply(NS_MAXMSG);
  const int size = res_nquery(&state, name.c_str(), ns_c_in, ns_t_txt, reply.data(), NS_MAXMSG);
  if (size < 0 && (state.res_h_errno == HOST_NOT_FOUND || state.res_h_errno == NO_DATA)) return records;
  ns_msg message{};
  if (size < 0 || ns_initparse(reply.data(), size, &message) != 0) return no_answer;
  for (int i = 0; i < ns_msg_count(message, ns_s_an); ++i) {
    ns_rr record{};
    if (ns_parserr(&message, ns_s_an, i, &record) != 0) return no_answer;
    if (record.type != ns_t_txt) continue;
    records.push_back(join_strings({reinterpret_cast<const char*>(record.rdata), record.rdlength}));
  }
  return records;
}

}  // namespace curto
