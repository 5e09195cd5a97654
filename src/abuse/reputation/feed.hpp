#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "abuse/reputation/feed_copy.hpp"

namespace curto {

class FetchClient;

struct FeedState {
  // Null until it has been read.
  std::shared_ptr<const FeedCopy> copy;
  // Why the last try failed, if it did.
  std::string problem;
};

// One of `abuse.blocklists`: a file, or a URL whose last good download is kept in a file.
// Any thread may call the const functions, and one at a time the rest.
class Feed {
 public:
  // `number` is its place in the setting, from 1.
  Feed(std::string source, std::size_t number, const std::filesystem::path& folder, const Clock& clock);
  ~Feed();

  // Fit for a log: of a URL it has only the host, since the rest may hold a key.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool is_remote() const { return !url_.empty(); }
  [[nodiscard]] FeedState state() const;

  // Reads the file, or the copy that was kept.
  void load();
  // Reads the file again once it has changed and then stayed the same from one call to the next.
  void follow_file();

  // Starts a download into `folder`, if none is under way and the last is older than `refresh`.
  void start_download(FetchClient& client, const std::filesystem::path& folder, Duration refresh, Duration timeout);
  // Takes in a download that has ended, and `keep` has it replace the kept copy. False while one is under way.
  bool finish_download(bool keep);

 private:
  struct Download;

  Status read(const std::filesystem::path& file, bool is_download);
  void fail(const Error& error);

  std::string url_;
  std::string name_;
  std::filesystem::path file_;
  const Clock& clock_;

  mutable std::mutex mutex_;
  FeedState state_;

  std::string stamp_read_;
  std::string stamp_seen_;
  std::shared_ptr<Download> download_;
  std::optional<Time> downloaded_at_;
  unsigned failures_ = 0;
};

}  // namespace curto
