#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "base/result.hpp"

namespace curto::transfer {

// Bytes that are needed later, and may be too many for memory. Past the first few, they wait in a file in `folder`.
// That has no name, so a crash leaves nothing.
class Spool {
 public:
  // With no folder, the file is among the system's temporary ones.
  explicit Spool(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

  Status append(std::string_view bytes);
  // Fills what it can of `buffer`, and says how much that was: 0 only at the end.
  Result<std::size_t> read(std::uint64_t offset, std::span<char> buffer) const;

  [[nodiscard]] std::uint64_t size() const { return in_file_ + held_.size(); }

 private:
  Status spill();
  [[nodiscard]] Error failure() const;

  std::filesystem::path folder_;
  Descriptor file_;
  std::uint64_t in_file_ = 0;
  // These follow the file's.
  std::string held_;
};

}  // namespace curto::transfer
