#include "links/webhooks/click_batcher.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <map>

#include "base/json_values.hpp"
#include "store/delivery_store.hpp"
#include "store/webhook_store.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;
namespace json = boost::json;

// How long a click may take from its node to the log.
constexpr Duration kSettling = 10s;
// Without clicks, the cursor is not worth a write more often than this.
constexpr Duration kIdleStride = 10min;
constexpr std::size_t kClicksInAMessage = 500;
constexpr std::size_t kClicksInAStep = 5000;
// While a receiver is this far behind, its clicks wait in the statistics, where they take far less room.
constexpr std::size_t kMaxPending = 64;

// In the order of Dimension.
constexpr std::array<std::string_view, 5> kFieldNames{"country", "device", "browser", "system", "referrer"};

// Reads whole seconds until it has enough, and then lowers `to` to the first second that it left out.
Result<std::vector<RawClick>> read_clicks(RawClicks& reader, Time& to) {
  std::vector<RawClick> clicks;
  for (;;) {
    Result<std::vector<RawClick>> part = reader.next();
    if (!part) return part;
    if (part->empty()) return clicks;
    for (RawClick& click : *part) {
      if (clicks.size() >= kClicksInAStep && click.time != clicks.back().time) {
        to = click.time;
        return clicks;
      }
      clicks.push_back(std::move(click));
    }
  }
}

// Deleted links too.
std::map<LinkId, LinkName> names_of(Connection& connection, std::span<const RawClick> clicks) {
  std::map<LinkId, LinkName> names;
  std::vector<Param> ids;
  for (const RawClick& click : clicks) {
    if (names.try_emplace(click.link).second) ids.emplace_back(click.link);
  }
  connection.query_each(
      "SELECT id, domain_id, code FROM links WHERE id = $1 AND is_current = 1", ids, 1,
      [&](std::size_t /*run*/, const Row& row) { names[row.integer(0)] = {row.integer(1), std::string(row.text(2))}; });
  return names;
}

}  // namespace

Result<bool> ClickBatcher::step(Time counted_until) {
  const Time to = std::chrono::floor<std::chrono::seconds>(counted_until - kSettling);
  const auto webhooks = primary_.fetch(
      [](Connection& connection) { return webhook_store::wanting(connection, WebhookEvent::link_clicked); });
  if (!webhooks) return webhooks.error();
  Result<bool> outcome = false;
  for (const Webhook& webhook : *webhooks) {
    if (webhook.clicks_from >= to) continue;
    // One workspace's failure must not stop the others' clicks.
    Result<bool> more = advance(webhook, to);
    if (outcome && (!more || *more)) outcome = std::move(more);
  }
  return outcome;
}

Result<bool> ClickBatcher::advance(const Webhook& webhook, Time to) {
  const Result<bool> behind = primary_.fetch(
      [&](Connection& connection) { return delivery_store::has_pending(connection, webhook.id, kMaxPending); });
  if (!behind || *behind) return behind ? Result<bool>(false) : behind;
  Result<RawClicks> reader = statistics_.raw_clicks({.workspace = webhook.workspace}, {webhook.clicks_from, to});
  if (!reader) return reader.error();
  Time reached = to;
  const Result<std::vector<RawClick>> clicks = read_clicks(*reader, reached);
  if (!clicks) return clicks.error();
  if (clicks->empty() && to - webhook.clicks_from < kIdleStride) return false;
  const Result<std::vector<std::string>> messages = write_messages(*clicks);
  if (!messages) return messages.error();

  const Status written = primary_.apply([&](Connection& connection) {
    webhook_store::lock(connection);
    std::optional<Webhook> current = webhook_store::find(connection, webhook.id);
    if (!current || !current->wants(WebhookEvent::link_clicked) || current->clicks_from != webhook.clicks_from) return;
    current->clicks_from = reached;
    webhook_store::save(connection, *current);
    for (const std::string& data : *messages) {
      webhook_store::enqueue(connection, {&webhook.id, 1}, WebhookEvent::link_clicked, data, clock_.now());
    }
  });
  return written ? Result<bool>(reached < to) : written.error();
}

Result<std::vector<std::string>> ClickBatcher::write_messages(std::span<const RawClick> clicks) {
  std::vector<std::string> messages;
  while (!clicks.empty()) {
    const std::span<const RawClick> batch = clicks.first(std::min(clicks.size(), kClicksInAMessage));
    clicks = clicks.subspan(batch.size());
    const auto names = primary_.fetch([&](Connection& connection) { return names_of(connection, batch); });
    if (!names) return names.error();
    json::array items;
    for (const RawClick& click : batch) {
      const LinkName& name = names->at(click.link);
      // A database that was restored may have lost the link.
      if (name.code.empty()) continue;
      json::object item{{"time", format_time(click.time)},
                        {"short_url", formatter_.short_url(name)},
                        {"code", name.code},
                        {"bot", click.bot}};
      for (std::size_t i = 0; i < kFieldNames.size(); ++i) item[kFieldNames[i]] = text_or_null(click.names[i]);
      items.push_back(std::move(item));
    }
    if (!items.empty()) messages.push_back(R"({"clicks":)" + json::serialize(items) + "}");
  }
  return messages;
}

}  // namespace curto
