#include "transfer/spool.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace curto::transfer {
namespace {

constexpr std::size_t kBytesHeld = 60 * std::size_t{1024};

}  // namespace

Status Spool::append(std::string_view bytes) {
  held_ += bytes;
  return held_.size() < kBytesHeld ? Status{} : spill();
}

Result<std::size_t> Spool::read(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= in_file_) return held_.copy(buffer.data(), buffer.size(), std::min(offset, size()) - in_file_);
  const ssize_t count = pread(file_.get(), buffer.data(), buffer.size(), static_cast<off_t>(offset));
  if (count <= 0) return failure();
  return static_cast<std::size_t>(count);
}

Status Spool::spill() {
  if (!file_) {
    std::error_code absent;
    if (folder_.empty()) folder_ = std::filesystem::temp_directory_path(absent);
    if (absent) return unavailable("There is no folder for temporary files. Check TMPDIR.", absent.message());
    std::string name = folder_ / "curto-XXXXXX";
    file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
    if (!file_ || unlink(name.c_str()) != 0) return failure();
  }
  while (!held_.empty()) {
    const ssize_t count = write(file_.get(), held_.data(), held_.size());
    if (count < 0) return failure();
    in_file_ += count;
    held_.erase(0, count);
  }
  return {};
}

Error Spool::failure() const {
  return unavailable("A temporary file cannot be used.",
                     fmt::format("{}: {}", folder_.string(), std::generic_category().message(errno)));
}

}  // namespace curto::transfer
