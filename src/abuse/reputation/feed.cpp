#include "abuse/reputation/feed.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <future>

#include "base/log.hpp"
#include "base/metrics.hpp"
#include "net/fetch_client.hpp"

namespace curto {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr unsigned kRedirects = 5;

Error file_error(std::string_view verb) {
  return unavailable(fmt::format("It cannot be {}: {}.", verb, std::generic_category().message(errno)));
}

// Differs when the file does.
std::string stamp_of(const fs::path& file) {
  struct stat facts{};
  if (::stat(file.c_str(), &facts) != 0) return "absent";
  return fmt::format("{} {} {} {}", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
}

// A server that root starts once must leave nothing that the service's own user cannot replace.
void give_to_parents_owner(const fs::path& path) {
  struct stat parent{};
  if (::geteuid() == 0 && ::stat(path.parent_path().c_str(), &parent) == 0) {
    std::ignore = ::lchown(path.c_str(), parent.st_uid, parent.st_gid);
  }
}

}  // namespace

// Shared with the client's thread, which writes the file.
struct Feed::Download {
  ~Download() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  Status end(const Result<FetchResponse>& response) {
    file.close();
    if (!file) return file_error("saved");
    if (!response) return response.error();
    if (response->status != 200) return unavailable(fmt::format("The host answered {}.", response->status));
    return response->truncated ? feed_too_large() : Status{};
  }

  fs::path path;
  std::ofstream file;
  std::promise<Status> promise;
  std::future<Status> outcome = promise.get_future();
};

Feed::Feed(std::string source, std::size_t number, const fs::path& folder, const Clock& clock) : clock_(clock) {
  if (source.find("://") == std::string::npos) {
    file_ = name_ = std::move(source);
    return;
  }
  url_ = std::move(source);
  const std::optional<CanonicalUrl> url = canonical_url(url_);
  name_ = fmt::format("{} (number {})", url ? url->host : "a URL", number);
  file_ = folder / to_hex(sha256(url_).substr(0, 16));
}

Feed::~Feed() = default;

FeedState Feed::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Feed::load() {
  std::error_code absent;
  const fs::file_time_type written = fs::last_write_time(file_, absent);
  if (absent && is_remote()) return;
  stamp_read_ = stamp_seen_ = stamp_of(file_);
  if (const Status done = read(file_, false); !done) return fail(done.error());
  // Feeds ration their downloads, so a restart does not make one.
  if (is_remote()) downloaded_at_ = std::chrono::floor<Duration>(std::chrono::file_clock::to_sys(written));
}

void Feed::follow_file() {
  const std::string stamp = stamp_of(file_);
  if (std::exchange(stamp_seen_, stamp) == stamp && stamp != stamp_read_) load();
}

void Feed::start_download(FetchClient& client, const fs::path& folder, Duration refresh, Duration timeout) {
  const Duration retry = 30s * (1U << std::min(failures_, 12U));
  const Duration pause = failures_ == 0 ? refresh : std::min(refresh, retry);
  if (download_ || (downloaded_at_ && std::chrono::abs(clock_.now() - *downloaded_at_) < pause)) return;
  downloaded_at_ = clock_.now();
  std::error_code ignored;
  if (fs::create_directories(folder, ignored)) give_to_parents_owner(folder);
  const auto download = download_ = std::make_shared<Download>();
  download->path = folder / fmt::format("curto-{}.part", to_hex(random_bytes(8)));
  download->file.open(download->path, std::ios::binary);
  if (!download->file) return download->promise.set_value(file_error(fmt::format("saved in {}", folder.string())));
  give_to_parents_owner(download->path);
  client.start(
      {.url = url_,
       .redirects = kRedirects,
       .timeout = timeout,
       .max_bytes = kMaxFeedBytes,
       .sink = [download](std::string_view bytes) { download->file << bytes; }},
      [download](const Result<FetchResponse>& response) { download->promise.set_value(download->end(response)); });
}

bool Feed::finish_download(bool keep) {
  if (!download_) return true;
  if (download_->outcome.wait_for(0s) != std::future_status::ready) return false;
  const std::shared_ptr<Download> download = std::move(download_);
  Status status = download->outcome.get();
  if (status) status = read(download->path, true);
  if (status && keep && std::rename(download->path.c_str(), file_.c_str()) != 0) status = file_error("saved");
  failures_ = status ? 0 : failures_ + 1;
  if (!status) fail(status.error());
  return true;
}

Status Feed::read(const fs::path& file, bool is_download) {
  Result<FeedCopy> copy = read_feed_copy(file);
  if (!copy) return copy.error();
  const FeedSummary summary = copy->summary;
  if (is_download && summary.entries == 0) return unavailable("It is empty.");
  if (is_download && summary.skipped > summary.entries) return unavailable("Most of its lines are no entries.");
  if (summary.entries == 0) log::warning("The blocklist {} has no entries.", name_);
  if (summary.skipped > 0) {
    log::warning("The blocklist {} has {} lines that are no entries and are skipped. The first is line {}.", name_,
                 summary.skipped, summary.first_skipped_line);
  }
  copy->read_at = clock_.now();
  metrics::set(metrics::Gauge::list_entries, name_, static_cast<double>(summary.entries));
  metrics::set(metrics::Gauge::list_refreshed, name_, static_cast<double>(to_millis(copy->read_at)) / 1000);
  FeedState state{std::make_shared<const FeedCopy>(std::move(*copy))};
  const std::scoped_lock lock(mutex_);
  std::swap(state_, state);
  return {};
}

void Feed::fail(const Error& error) {
  metrics::add(metrics::LabelledCounter::list_failures, name_);
  const std::scoped_lock lock(mutex_);
  state_.problem = error.message;
  log::warning("The blocklist {} {}. {}", name_, state_.copy ? "stays as it was" : "is not in use", error.message);
}

}  // namespace curto
