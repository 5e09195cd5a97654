#include "analytics/log/click_batch.hpp"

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
  const auto [entry, added] = numbers.try_emplace(std::string(name), numbers.size() + 1);
  if (added) append_sized(names_[dimension], name);
  return entry->second;
}

void BatchWriter::add(const Click& click) {
  if (clicks_.size() - used_ < kLongestClick) clicks_.resize((2 * used_) + kLongestClick);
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
  Click click;
  bool sound = true;
  for (std::size_t i = 0; i < count_; ++i) {
    const std::uint64_t head = in.number();
    click.link = static_cast<LinkId>(head >> 1U);
    if ((head & 1U) != 0) {
      click.second += unzigzag(in.number());
      click.workspace = in.number<std::uint32_t>();
      click.domain = in.number<std::uint32_t>();
    }
    click.traits = read_traits(in);
    sound &= click.link < kLinkIdLimit && click.traits.visitor % (1U << kRankBits) != 0;
    for (const Dimension dimension : kDimensions) sound &= click.traits.names[dimension] < names_[dimension].size();
    clicks.push_back(click);
  }
  if (sound && !in.failed() && in.empty()) return true;
  clicks.resize(before);
  return false;
}

}  // namespace curto
