#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "analytics/capture/countries.hpp"
#include "analytics/capture/user_agents.hpp"
#include "analytics/capture/visitor_key.hpp"
#include "base/function_ref.hpp"
#include "http/request.hpp"

namespace curto {

// In the words of the statistics. Each is empty where it cannot be told.
struct VisitorProfile {
  bool bot = false;
  // desktop, mobile, tablet, tv or console.
  std::string device;
  // As uap-core names it, such as iOS, Android, Windows, Mac OS X or Linux.
  std::string system;
  // Two capital letters.
  std::string country;
};

// Tells who a request is from, for the statistics and for links with rules. It loads its data when it is first asked,
// which keeps the start quick. Any thread but an event loop may call it; calls block.
class VisitorProfiler {
 public:
  struct Options {
    // Empty for the built-in one.
    std::filesystem::path country_file;
    // The header in which a trusted proxy names the visitor's country, if one does.
    std::string country_header;
  };

  explicit VisitorProfiler(Options options)
      : country_header_(std::move(options.country_header)), countries_(std::move(options.country_file)) {}

  VisitorProfile profile(const http::Request& request);

  // What a trusted proxy says. An event loop may call this one.
  [[nodiscard]] CountryCode told_country(const http::Request& request) const {
    if (!request.from_trusted_proxy || country_header_.empty()) return {};
    return CountryCode(request.header(country_header_));
  }

  // If `in_a_hurry` says so, a user agent that is not in the cache stays unknown.
  Agent agent(std::string_view user_agent, FunctionRef<bool()> in_a_hurry);
  // For many look-ups under one lock.
  void use_countries(FunctionRef<void(Countries&)> work);

 private:
  void remember(std::uint64_t digest, const Agent& agent);

  std::string country_header_;
  std::mutex countries_mutex_;
  Countries countries_;

  std::once_flag compiled_;
  std::optional<UserAgents> user_agents_;
  const VisitorKey cache_key_ = VisitorKey::random();
  std::mutex cache_mutex_;
  // Two generations, by digest. When the recent one is full it becomes the older one, so agents in use stay.
  boost::unordered_flat_map<std::uint64_t, Agent> recent_;
  boost::unordered_flat_map<std::uint64_t, Agent> older_;
};

}  // namespace curto
