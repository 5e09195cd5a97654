#include "analytics/log/click_batch.hpp"

#include <span>

#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::uint64_t kFormat = 1;
constexpr std::size_t kLongestClick = (4 * kLongestVarint) + kLongestTraits;

// Most clicks share their second, workspace and domain with the one before, and then leave them out.
bool same_setting(const Click& a, const Click& b) {
  return a.second == b.second && a.workspace == b.workspace && a.domain == b.domain;
}

}  // namespace

NameId BatchWriter::name(Dimension dimension, std::string_view name) {
  if (name.empty()) return kNoName;
  auto& numbers = numbers_[dimension];
  if (const auto found = numbers.find(name); found != numbers.end()) return found->second;
  append_sized(names_[dimension], name);
  return numbers.emplace(name, numbers.size() + 1).first->second;
}

void BatchWriter::add(const Click& click) {
  if (clicks_.size() - used_ < kLongestClick) clicks_.resize((2 * used_) + 4096);
  char* out = &clicks_[used_];
  const bool moved = !same_setting(click, last_);
  out = put_varint(out, static_cast<std::uint64_t>(click.link) << 1U | (moved ? 1U : 0U));
  if (moved) {
    out = put_varint(out, zigzag(std::int64_t{click.second} - last_.second));
    out = put_varint(put_varint(out, click.workspace), click.domain);
    last_ = click;
  }
  used_ = put_traits(out, click.traits) - clicks_.data();
  ++count_;
}

std::string BatchWriter::finish(BatchId id) const {
  std::string bytes;
  append_varint(bytes, kFormat);
  append_varint(bytes, id.source);
  append_varint(bytes, id.number);
  append_varint(bytes, count_);
  for (const std::string& names : names_) append_sized(bytes, names);
  bytes.reserve(bytes.size() + kLongestVarint + used_);
  append_sized(bytes, {clicks_.data(), used_});
  return bytes;
}

std::optional<BatchView> BatchView::open(std::string_view bytes) {
  VarintReader in(bytes);
  if (in.number() != kFormat) return std::nullopt;
  BatchView batch;
  batch.id_ = {in.number<std::int64_t>(), in.number<std::int64_t>()};
  batch.count_ = in.number();
  for (std::vector<std::string_view>& names : batch.names_) {
    names.emplace_back();
    for (VarintReader list(in.sized()); !list.empty();) {
      const std::string_view name = names.emplace_back(list.sized());
      // A store would refuse such text, again and again.
      if (list.failed() || !is_utf8(name) || has_control_character(name)) return std::nullopt;
    }
  }
  batch.clicks_ = in.sized();
  if (in.failed() || batch.count_ > batch.clicks_.size()) return std::nullopt;
  return batch;
}

bool BatchView::unpack(std::vector<Click>& clicks) const {
  const std::size_t before = clicks.size();
  VarintReader in(clicks_);
  clicks.resize(before + count_);
  std::uint32_t second = 0;
  std::uint32_t workspace = 0;
  std::uint32_t domain = 0;
  bool sound = true;
  for (Click& click : std::span(clicks).subspan(before)) {
    const std::uint64_t head = in.number();
    if ((head & 1U) != 0) {
      second += unzigzag(in.number());
      workspace = in.number<std::uint32_t>();
      domain = in.number<std::uint32_t>();
    }
    click.link = static_cast<LinkId>(head >> 1U);
    click.second = second;
    click.workspace = workspace;
    click.domain = domain;
    read_traits(in, click.traits);
    sound &= click.link < kLinkIdLimit && second < kEndOfTime && click.traits.visitor % (1U << kRankBits) != 0;
    for (const Dimension dimension : kDimensions) sound &= click.traits.names[dimension] < names_[dimension].size();
  }
  if (sound && !in.failed() && in.empty()) return true;
  clicks.resize(before);
  return false;
}

}  // namespace curto
