#pragma once

#include "model/url.hpp"
#include "net/fetch_client.hpp"
#include "net/libcurl.hpp"

namespace curto {

Error refused_address();

// One request of a FetchClient, through all of its hops.
class FetchTransfer {
 public:
  FetchTransfer(const FetchPolicy& policy, FetchRequest request);

  // The handle to run. It lasts until the next hop begins.
  Result<CURL*> begin_hop();
  // Nothing if a redirect is to be followed.
  std::optional<Result<FetchResponse>> end_hop(CURLcode code);

 private:
  using List = std::unique_ptr<curl_slist, FreeWith<curl_slist_free_all>>;

  static curl_socket_t open_socket(void* transfer, curlsocktype purpose, curl_sockaddr* peer);
  static std::size_t receive(char* bytes, std::size_t size, std::size_t count, void* transfer);
  Status resolve(const Url& url);
  [[nodiscard]] Error explain(CURLcode code) const;

  const FetchPolicy& policy_;
  FetchRequest request_;
  std::chrono::steady_clock::time_point deadline_;
  FetchResponse response_;
  std::size_t received_ = 0;
  // Whether this hop met an address that the policy refuses, and one that it admits.
  bool refused_ = false;
  bool admitted_ = false;
  List headers_;
  List addresses_;
  std::unique_ptr<CURL, FreeWith<curl_easy_cleanup>> handle_;
};

}  // namespace curto
