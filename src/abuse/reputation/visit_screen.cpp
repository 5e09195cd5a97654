#include "abuse/reputation/visit_screen.hpp"

#include "abuse/reputation/local_lists.hpp"
#include "base/text.hpp"
#include "model/query_forwarding.hpp"
#include "model/registrable_domain.hpp"

namespace curto {
namespace {

constexpr std::uint64_t bit_of(ListKey host) { return std::uint64_t{1} << (host >> 58U); }

}  // namespace

void VisitScreen::use(const LocalLists& lists) {
  const std::int64_t edition = lists.is_empty() ? 0 : lists.edition();
  if (edition == edition_) return;
  std::vector<std::uint64_t> words(kWords);
  for (const ListKey host : lists.query_hosts()) words[host % kWords] |= bit_of(host);
  std::ranges::copy(words, query_hosts_.begin());
  auto shared = std::make_shared<const LocalLists>(lists);
  const std::scoped_lock lock(mutex_);
  lists_.swap(shared);
  edition_ = edition;
}

bool VisitScreen::may_list_a_query(std::string_view destination) const {
  // Only such hosts have another canonical form.
  const std::string_view origin = destination.substr(0, destination.find('/', std::string_view("https://").size()));
  if (origin.find("..") != std::string_view::npos || origin.find('[') != std::string_view::npos) return true;
  for (std::string_view host = host_of(destination); !host.empty(); take_until(host, '.')) {
    const ListKey key = exact_host_key(host);
    if ((query_hosts_[key % kWords].load(std::memory_order_relaxed) & bit_of(key)) != 0) return true;
  }
  return false;
}

bool VisitScreen::is_listed(std::string_view judged, std::string_view destination, std::string_view query) const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const LocalLists> lists = lists_;
  lock.unlock();
  std::string location;
  append_location(location, destination, query);
  // A link whose own destination is listed is left to the rescans, which an operator can overrule.
  return lists && lists->look_up(location).is_refused() && (judged.empty() || !lists->look_up(judged).is_refused());
}

}  // namespace curto
