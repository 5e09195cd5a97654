#include "backends/clickhouse/clickhouse_client.hpp"

#include "base/text.hpp"
#include "net/libcurl.hpp"

namespace curto {
namespace {

constexpr long kConnectMillis = 2'000;
constexpr long kReplyMillis = 10'000;

std::size_t append_to_string(char* bytes, std::size_t /*size*/, std::size_t count, void* text) {
  static_cast<std::string*>(text)->append(bytes, count);
  return count;
}

std::string part_of(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  const std::string copy = curl_url_get(url, part, &text, 0) == CURLUE_OK ? text : "";
  curl_free(text);
  return copy;
}

}  // namespace

Result<std::unique_ptr<ClickHouseClient>> ClickHouseClient::open(const std::string& url, const Clock& clock) {
  const std::unique_ptr<CURLU, FreeWith<curl_url_cleanup>> parts(curl_url());
  if (curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
    return invalid("clicks.statistics",
                   "clicks.statistics must name ClickHouse as in http://user:password@host:8123/database.");
  }
  const auto add_parameter = [&](const std::string& pair) {
    curl_url_set(parts.get(), CURLUPART_QUERY, pair.c_str(), CURLU_APPENDQUERY);
  };
  if (const std::string path = part_of(parts.get(), CURLUPART_PATH); path.size() > 1)
    add_parameter("database=" + path.substr(1));
  // Without it, an error can follow a 200.
  add_parameter("wait_end_of_query=1");
  curl_url_set(parts.get(), CURLUPART_PATH, "/", 0);
  return std::make_unique<ClickHouseClient>(part_of(parts.get(), CURLUPART_URL), clock);
}

ClickHouseClient::ClickHouseClient(std::string endpoint, const Clock& clock)
    : endpoint_(std::move(endpoint)), breaker_("ClickHouse", clock) {}

void ClickHouseClient::Close::operator()(void* handle) const { curl_easy_cleanup(handle); }

ClickHouseClient::Handle ClickHouseClient::take_handle() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return Handle(curl_easy_init());
  Handle handle = std::move(idle_.back());
  idle_.pop_back();
  return handle;
}

Result<std::string> ClickHouseClient::run(std::string_view statement) {
  if (const Status status = breaker_.admit(); !status) return status.error();
  Handle handle = take_handle();
  CURL* const curl = handle.get();
  const std::unique_ptr<curl_slist, FreeWith<curl_slist_free_all>> headers(
      curl_slist_append(curl_slist_append(nullptr, "Expect:"), "Content-Type: application/octet-stream"));
  std::string reply;
  curl_easy_setopt(curl, CURLOPT_URL, endpoint_.c_str());
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, kConnectMillis);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, kReplyMillis);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, statement.data());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(statement.size()));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_to_string);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply);

  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    breaker_.failed(curl_easy_strerror(code));
    return unavailable("The service cannot reach ClickHouse. Try again shortly.", curl_easy_strerror(code));
  }
  breaker_.succeeded();
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(handle));
  }
  if (status == 200) return reply;
  return Error{.kind = ErrorKind::internal,
               .message = "ClickHouse refused a statement.",
               .cause = std::string(trim(std::string_view(reply).substr(0, 300)))};
}

}  // namespace curto
