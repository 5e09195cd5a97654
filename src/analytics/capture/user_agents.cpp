#include "analytics/capture/user_agents.hpp"

#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <vector>

#include "base/resources.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::size_t kLongestName = 48;

// An expression learns states as it runs, up to this much memory. Made-up user agents would teach it without end.
RE2::Options bounded(std::int64_t bytes) {
  RE2::Options options(RE2::Latin1);
  options.set_max_mem(bytes);
  options.set_log_errors(false);
  return options;
}

// One of uap-core's ordered lists, where the first rule that matches gives the name.
class Families {
 public:
  Families(const YAML::Node& rules, const char* replacement) {
    for (const YAML::Node& rule : rules) {
      int index = 0;
      if (filter_.Add(rule["regex"].Scalar(), bounded(64 << 10), &index) != RE2::NoError) {
        throw std::logic_error("cannot compile " + rule["regex"].Scalar());
      }
      names_.push_back(rule[replacement].as<std::string>("$1"));
    }
    filter_.Compile(&atoms_);
  }

  // A rule is tried only if the words that it cannot match without are in `lower`.
  [[nodiscard]] std::string find(const std::string& user_agent, std::string_view lower) const {
    std::vector<int> present;
    for (int i = 0; const std::string& atom : atoms_) {
      if (lower.find(atom) != std::string_view::npos) present.push_back(i);
      ++i;
    }
    const int rule = filter_.FirstMatch(user_agent, present);
    if (rule < 0) return {};
    std::string name = names_[rule];
    if (const std::size_t at = name.find("$1"); at != std::string::npos) {
      std::string group;
      RE2::PartialMatch(user_agent, filter_.GetRE2(rule), &group);
      name.replace(at, 2, group);
    }
    // The group is the sender's own text.
    std::erase_if(name, [](char c) { return c < ' ' || c > '~'; });
    return std::string(trim(std::string_view(name).substr(0, kLongestName)));
  }

 private:
  re2::FilteredRE2 filter_{3};
  std::vector<std::string> atoms_;
  std::vector<std::string> names_;
};

// The list of devices is the bulk of the file, and tells models, which are not wanted.
YAML::Node read_uap_core() {
  const std::string_view text = resource("click-data/regexes.yaml");
  return YAML::Load(std::string(text.substr(0, text.find("\ndevice_parsers:"))));
}

std::string bot_pattern() {
  // Crawlers that no list has yet mostly say what they are, or where to read about them.
  std::vector<std::string> patterns{R"((?i:(?:bot|crawler|spider)/|\+https?://))"};
  const boost::json::value list = boost::json::parse(resource("click-data/crawler-user-agents.json"));
  for (const boost::json::value& bot : list.as_array()) patterns.emplace_back(bot.at("pattern").as_string());
  // RE2 shares the common start of neighbours.
  std::ranges::sort(patterns);
  std::string any;
  for (const std::string& pattern : patterns) any += (any.empty() ? "" : "|") + pattern;
  return any;
}

std::string_view device_of(std::string_view lower) {
  const auto says = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
  };
  if (says({"playstation", "xbox", "nintendo"})) return "console";
  if (says({"smart-tv", "smarttv", "hbbtv", "appletv", "googletv", "android tv", "crkey", "roku", "; aft"}))
    return "tv";
  if (says({"ipad", "tablet;", "kindle", "silk/"})) return "tablet";
  if (says({"mobi", "iphone", "ipod", "windows phone", "opera mini"})) return "mobile";
  // Browsers on Android say "Mobile" on phones alone. Apps say neither, and mostly run on phones.
  if (says({"android"})) return says({"safari/"}) ? "tablet" : "mobile";
  return says({"windows", "macintosh", "x11", "linux"}) ? "desktop" : "";
}

}  // namespace

struct UserAgents::Rules {
  explicit Rules(const YAML::Node& uap)
      : browsers(uap["user_agent_parsers"], "family_replacement"), systems(uap["os_parsers"], "os_replacement") {}

  Families browsers;
  Families systems;
  RE2 bots{bot_pattern(), bounded(3 << 20)};
};

UserAgents::UserAgents() : rules_(std::make_unique<Rules>(read_uap_core())) {}
UserAgents::~UserAgents() = default;

Agent UserAgents::classify(std::string_view user_agent) const {
  const std::string text(user_agent);
  const std::string lower = to_lower(text);
  return {RE2::PartialMatch(text, rules_->bots), device_of(lower), rules_->browsers.find(text, lower),
          rules_->systems.find(text, lower)};
}

}  // namespace curto
