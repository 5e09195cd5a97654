#include "analytics/history/history_writer.hpp"
#include "store/account_store.hpp"
#include "store/link_store.hpp"
#include "transfer/jsonl/extras.hpp"
#include "transfer/jsonl/line_input.hpp"

namespace curto::transfer {
namespace {

// Of the file's text. Its periods take several times as much memory.
constexpr std::size_t kBytesInBatch = 3 << 20;

// A link of the file, while it is not known whether its clicks are wanted.
struct WaitingLink {
  jsonl::Code code;
  Time created_at;
  std::vector<PeriodClicks> periods;
};

struct Place {
  LinkId link = 0;
  DomainId domain = kDefaultDomain;
};

// Links are looked up in batches. Clicks are published only between links, so a run that is killed leaves each with all
// of its clicks or none, and the next run can tell which.
class StatisticsImport {
 public:
  explicit StatisticsImport(const ExtrasTarget& target) : target_(target) {}

  [[nodiscard]] std::int64_t links() const { return links_; }

  Status begin_link(jsonl::LinkLine& line) {
    end_link();
    const std::string handle = target_.whole_install ? line.workspace : "";
    if (handle != handle_) {
      if (Status entered = enter(handle); !entered) return entered;
    } else if (bytes_ > kBytesInBatch || (writer_ && writer_->is_due())) {
      if (Status published = publish(); !published) return published;
    }
    current_ = WaitingLink{std::move(line.codes.front()), line.link.created_at};
    return {};
  }

  Status add(PeriodClicks& period, std::size_t size) {
    if (flowing_) return writer_->add(flowing_->link, flowing_->domain, period);
    if (!current_) return {};
    current_->periods.push_back(std::move(period));
    bytes_ += size;
    if (bytes_ <= 2 * kBytesInBatch) return {};
    // A long history is judged by its start, and the rest of it is not held.
    end_link();
    const Result<std::optional<Place>> last = settle();
    if (last) flowing_ = *last;
    return last ? Status{} : last.error();
  }

  // Periods that follow belong to no link.
  void end_link() {
    if (current_ && !current_->periods.empty()) batch_.push_back(std::move(*current_));
    current_.reset();
    flowing_.reset();
  }

  Status publish() {
    if (const auto settled = settle(); !settled) return settled.error();
    return writer_ ? writer_->publish() : Status{};
  }

 private:
  Status enter(const std::string& handle) {
    if (Status published = publish(); !published) return published;
    handle_ = handle;
    writer_.reset();
    workspace_ = target_.principal.workspace;
    if (handle.empty()) return {};
    return target_.links.read([&](Connection& connection) {
      workspace_ = account_store::find_by_handle(connection, handle).value_or(Workspace{}).id;
    });
  }

  // It arrived on its own domain or the default one, unless another link had the code first.
  [[nodiscard]] std::optional<Link> find_arrived(Connection& connection, const WaitingLink& waiting) const {
    for (const DomainId domain : {target_.domains.find(waiting.code.domain).value_or(kDefaultDomain), kDefaultDomain}) {
      std::optional<Link> link = link_store::find(connection, {domain, waiting.code.code});
      if (link && link->workspace == workspace_ && link->created_at == waiting.created_at) return link;
    }
    return std::nullopt;
  }

  // Gives the writer the batch's clicks that are wanted. Returns where those of its last link went, if anywhere.
  Result<std::optional<Place>> settle() {
    const std::vector<WaitingLink> batch = std::exchange(batch_, {});
    bytes_ = 0;
    std::optional<Place> last;
    if (batch.empty()) return last;
    std::vector<Place> places(batch.size());
    std::vector<HistoryStart> starts(batch.size());
    const Status read = target_.links.read([&](Connection& connection) {
      for (std::size_t i = 0; i < batch.size(); ++i) {
        const std::optional<Link> link = find_arrived(connection, batch[i]);
        if (!link) continue;
        places[i] = {link->id, link->name.domain};
        starts[i].link = link->id;
        for (const PeriodClicks& period : batch[i].periods) starts[i].note(period);
      }
    });
    const Result<std::vector<bool>> had = read ? have_history(target_.statistics, workspace_, starts) : read.error();
    if (!had) return had.error();

    if (!writer_) writer_.emplace(target_.statistics, workspace_, /*limits_names=*/!target_.principal.is_operator());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      last.reset();
      if (places[i].link == 0 || (*had)[i]) continue;
      last = places[i];
      ++links_;
      for (const PeriodClicks& period : batch[i].periods) {
        if (const Status added = writer_->add(last->link, last->domain, period); !added) return added.error();
      }
    }
    return last;
  }

  const ExtrasTarget& target_;
  std::string handle_;
  WorkspaceId workspace_ = target_.principal.workspace;
  std::optional<HistoryWriter> writer_;
  std::vector<WaitingLink> batch_;
  std::size_t bytes_ = 0;
  // The link whose periods come now is one of these two, or neither if they are not wanted.
  std::optional<WaitingLink> current_;
  std::optional<Place> flowing_;
  std::int64_t links_ = 0;
};

}  // namespace

Result<std::int64_t> import_statistics(TextInput& text, const ExtrasTarget& target, FunctionRef<bool()> go_on) {
  jsonl::LineInput input(text);
  StatisticsImport clicks(target);
  for (;;) {
    const Result<bool> more = input.advance();
    if (!more) return more.error();
    if (!*more) break;
    if (!go_on()) return clicks.links();
    jsonl::Line* const line = input.line() ? &*input.line() : nullptr;
    Status status;
    if (auto* link = std::get_if<jsonl::LinkLine>(line)) {
      status = clicks.begin_link(*link);
    } else if (auto* period = std::get_if<PeriodClicks>(line)) {
      status = clicks.add(*period, input.size());
    } else {
      clicks.end_link();
    }
    if (!status) return status.error();
  }
  clicks.end_link();
  const Status published = clicks.publish();
  return published ? Result<std::int64_t>(clicks.links()) : published.error();
}

}  // namespace curto::transfer
