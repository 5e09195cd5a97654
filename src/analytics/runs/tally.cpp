#include "analytics/runs/tally.hpp"

namespace curto {
namespace {

// No click starts with it.
constexpr char kSummaryMark = 0;

}  // namespace

bool Tally::add(std::string_view details, Subject subject) {
  VarintReader in(details);
  Traits traits;
  while (!in.empty()) {
    if (in.rest().front() == kSummaryMark) {
      in.bytes(1);
      VarintReader summary(in.sized());
      for (Counts& counts : by_) counts.add(summary);
      variants_.add(summary);
      links_.add(summary);
      visitors_.add(summary);
      if (summary.failed()) return false;
      continue;
    }
    read_traits(in, traits);
    const std::uint64_t link = subject == kWholeWorkspace ? in.number() : 0;
    if (traits.bot) continue;
#pragma GCC unroll 5
    for (std::size_t i = 0; i < by_.size(); ++i) by_[i].add(traits.names[i], 1);
    if (traits.variant != 0) variants_.add(traits.variant, 1);
    if (subject == kWholeWorkspace) links_.add(link, 1);
    visitors_.add(traits.visitor);
  }
  return !in.failed();
}

void Tally::summarise(std::string& out) {
  summary_.clear();
  for (Counts& counts : by_) counts.pack(summary_);
  variants_.pack(summary_);
  links_.pack(summary_);
  visitors_.pack(summary_);
  out += kSummaryMark;
  append_sized(out, summary_);
}

void Tally::clear() {
  for (Counts& counts : by_) counts.clear();
  variants_.clear();
  links_.clear();
  visitors_.clear();
}

std::size_t Tally::leading_summary_size(std::string_view details) {
  return details.front() == kSummaryMark ? VarintReader(details.substr(1)).number() : 0;
}

}  // namespace curto
