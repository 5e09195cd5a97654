#include <algorithm>
#include <map>

#include "abuse/reputation/answer_cache.hpp"
#include "abuse/reputation/canonical_url.hpp"
#include "abuse/reputation/provider.hpp"
#include "abuse/reputation/safe_browsing_reply.hpp"
#include "base/crypto.hpp"

namespace curto {
namespace {

constexpr std::size_t kPrefixBytes = 4;
// A call may have 1,000, but this keeps its URL under 8 KB.
constexpr std::size_t kPrefixesInACall = 200;

std::vector<std::string> hashes_of(std::string_view text) {
  std::vector<std::string> hashes;
  const std::optional<CanonicalUrl> url = canonical_url(text);
  if (!url) return hashes;
  const std::vector<std::string_view> paths = covering_paths(*url, kSafeBrowsingReach);
  for (const std::string_view host : covering_hosts(*url)) {
    for (const std::string_view path : paths) hashes.push_back(sha256(std::string(host).append(path)));
  }
  return hashes;
}

class SafeBrowsing final : public Provider {
 public:
  SafeBrowsing(std::string_view base_url, std::string_view key, const Clock& clock)
      : Provider(VerdictSource::safe_browsing, clock),
        target_(fmt::format("{}/v5/hashes:search?key={}", base_url, escape(key))) {}

  std::vector<std::optional<Advice>> ask(std::span<const std::string_view> urls, Duration timeout) override {
    std::vector<std::vector<std::string>> hashes;
    Answers answers;
    std::vector<std::string> unknown;
    const Time now = clock_.now();
    for (const std::string_view url : urls) {
      for (const std::string& hash : hashes.emplace_back(hashes_of(url))) {
        const auto [answer, is_new] = answers.try_emplace(hash.substr(0, kPrefixBytes));
        if (is_new) answer->second = cache_.find(answer->first, now);
        if (is_new && !answer->second) unknown.push_back(answer->first);
      }
    }
    search(unknown, timeout, answers);
    std::vector<std::optional<Advice>> advice;
    advice.reserve(urls.size());
    for (const std::vector<std::string>& of_one : hashes) advice.push_back(advise(of_one, answers));
    return advice;
  }

 private:
  struct Answer {
    std::vector<ListedHash> listed;
    Time asked_at;
    Time fresh_until;
  };
  // By prefix.
  using Answers = std::map<std::string, std::optional<Answer>>;

  void search(std::span<const std::string> prefixes, Duration timeout, Answers& answers) {
    std::vector<std::string> targets;
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
      if (i % kPrefixesInACall == 0) targets.push_back(target_);
      targets.back().append("&hashPrefixes=").append(escape(to_standard_base64(prefixes[i])));
    }
    const Time now = clock_.now();
    get_all(targets, timeout, [&](std::size_t call, std::string_view body) {
      const std::optional<HashesReply> reply = read_hashes_reply(body);
      if (!reply) return false;
      const std::span<const std::string> rest = prefixes.subspan(call * kPrefixesInACall);
      for (const std::string& prefix : rest.first(std::min(rest.size(), kPrefixesInACall))) {
        Answer answer{.asked_at = now, .fresh_until = now + reply->cache_duration};
        std::ranges::copy_if(reply->hashes, std::back_inserter(answer.listed),
                             [&prefix](const ListedHash& listed) { return listed.hash.starts_with(prefix); });
        // In time to renew a warning before it lapses.
        if (!answer.listed.empty()) answer.fresh_until = std::min(answer.fresh_until, now + (kLongestWarning / 2));
        cache_.put(prefix, answer, now);
        answers[prefix] = std::move(answer);
      }
      return true;
    });
  }

  [[nodiscard]] std::optional<Advice> advise(const std::vector<std::string>& hashes, const Answers& answers) const {
    bool all_known = true;
    for (const std::string& hash : hashes) {
      const std::optional<Answer>& answer = answers.at(hash.substr(0, kPrefixBytes));
      all_known &= answer.has_value();
      if (!answer) continue;
      if (const auto hit = std::ranges::find(answer->listed, hash, &ListedHash::hash); hit != answer->listed.end()) {
        return Advice{Warning{source(), hit->threat, "", answer->asked_at + kLongestWarning}, answer->fresh_until};
      }
    }
    return all_known ? std::optional(Advice{}) : std::nullopt;
  }

  std::string target_;
  AnswerCache<Answer> cache_;
};

}  // namespace

std::unique_ptr<Provider> make_safe_browsing(std::string_view base_url, std::string_view key, const Clock& clock) {
  return std::make_unique<SafeBrowsing>(base_url, key, clock);
}

}  // namespace curto
