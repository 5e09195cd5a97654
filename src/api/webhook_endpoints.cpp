#include "api/webhook_endpoints.hpp"

#include "api/json.hpp"
#include "base/json_values.hpp"

namespace curto::api {
namespace {

json::object to_json(const Webhook& webhook) {
  const std::vector<std::string_view> events = event_names(webhook.events);
  return {{"id", webhook.id},
          {"url", webhook.url},
          {"description", webhook.description},
          {"events", json::array(events.begin(), events.end())},
          {"enabled", webhook.enabled},
          {"disabled_reason", text_or_null(webhook.disabled_reason)},
          {"failing_since", time_or_null(webhook.failing_since)},
          {"created_at", format_time(webhook.created_at)}};
}

json::object to_json(const Delivery& delivery) {
  // A message that is to go first is stored as due long ago.
  const Time next = std::max(delivery.next_attempt_at, delivery.last_attempt_at.value_or(delivery.created_at));
  return {{"id", delivery.id},
          {"event", to_string(delivery.event)},
          {"status", to_string(delivery.status)},
          {"attempts", delivery.attempts},
          {"created_at", format_time(delivery.created_at)},
          {"last_attempt_at", time_or_null(delivery.last_attempt_at)},
          {"next_attempt_at",
           time_or_null(delivery.status == DeliveryStatus::pending ? std::optional(next) : std::nullopt)},
          {"response_status", delivery.response_status == 0 ? nullptr : json::value(delivery.response_status)},
          {"error", text_or_null(delivery.error)},
          {"duration_ms", delivery.last_attempt_at ? json::value(delivery.duration.count()) : nullptr}};
}

template <typename T>
Answer show_webhook(int status, const Result<T>& thing) {
  if (!thing) return thing.error();
  return json_response(status, to_json(*thing));
}

Answer show_with_secret(int status, const Result<Webhook>& webhook) {
  if (!webhook) return webhook.error();
  json::object out = to_json(*webhook);
  out["secret"] = format_webhook_secret(webhook->secret);
  return json_response(status, out);
}

Result<WebhookInput> read_webhook(const Call& call) {
  Fields fields(parse_json(call.body));
  WebhookInput input{fields.text("url"), fields.text("description"), fields.texts("events")};
  if (call.request.method == http::Method::patch) input.enabled = fields.boolean("enabled");
  if (const Status read = fields.finish(); !read) return read.error();
  if (fields.is_null("url")) return invalid("url", "url cannot be null.");
  if (fields.is_null("description")) input.description.emplace();
  return input;
}

Answer list_webhooks(WebhookService& webhooks, const Call& call) {
  const Result<std::vector<Webhook>> all = webhooks.list(call.principal);
  if (!all) return all.error();
  json::array items;
  for (const Webhook& webhook : *all) items.push_back(to_json(webhook));
  return items_response(std::move(items));
}

Answer create(WebhookService& webhooks, const Call& call) {
  const Result<WebhookInput> input = read_webhook(call);
  return input ? show_with_secret(201, webhooks.create(call.principal, *input)) : input.error();
}

Answer get_webhook(WebhookService& webhooks, const Call& call) {
  return show_webhook(200, webhooks.get(call.principal, call.id()));
}

Answer edit_webhook(WebhookService& webhooks, const Call& call) {
  const Result<WebhookInput> input = read_webhook(call);
  return input ? show_webhook(200, webhooks.edit(call.principal, call.id(), *input)) : input.error();
}

Answer erase_webhook(WebhookService& webhooks, const Call& call) {
  return empty_response(webhooks.remove(call.principal, call.id()));
}

Answer rotate(WebhookService& webhooks, const Call& call) {
  return show_with_secret(200, webhooks.rotate_secret(call.principal, call.id()));
}

Answer ping(WebhookService& webhooks, const Call& call) {
  return show_webhook(202, webhooks.ping(call.principal, call.id()));
}

Answer list_deliveries(WebhookService& webhooks, const Call& call) {
  const Result<std::int64_t> limit = call.query.integer("limit", 50, 1, 200);
  if (!limit) return limit.error();
  const auto status = call.query.choice<DeliveryStatus>("status", kDeliveryStatusNames);
  if (!status) return status.error();
  const auto size = static_cast<std::size_t>(*limit);
  Result<std::vector<Delivery>> found =
      webhooks.deliveries(call.principal, call.id(), *status, call.query.text("cursor"), size + 1);
  if (!found) return found.error();
  const bool more = found->size() > size;
  if (more) found->pop_back();
  json::array items;
  for (const Delivery& delivery : *found) items.push_back(to_json(delivery));
  return page_response(std::move(items), more ? found->back().id : "");
}

Answer get_delivery(WebhookService& webhooks, const Call& call) {
  const Result<Delivery> delivery = webhooks.delivery(call.principal, call.id(), call.parameter("delivery"));
  if (!delivery) return delivery.error();
  json::object out = to_json(*delivery);
  out["body"] = text_or_null(delivery->data.empty() ? "" : delivery->body());
  return json_response(200, out);
}

Answer retry(WebhookService& webhooks, const Call& call) {
  return show_webhook(202, webhooks.retry(call.principal, call.id(), call.parameter("delivery")));
}

}  // namespace

void add_webhook_endpoints(Endpoints& endpoints, WebhookService& webhooks) {
  using http::Method;
  const auto add = [&](Method method, std::string_view path, auto* handler, std::vector<std::string_view> query = {}) {
    endpoints.push_back({method, path, Role::owner, std::move(query), with(webhooks, handler)});
  };
  add(Method::get, "/v1/webhooks", list_webhooks);
  add(Method::post, "/v1/webhooks", create);
  add(Method::get, "/v1/webhooks/{id}", get_webhook);
  add(Method::patch, "/v1/webhooks/{id}", edit_webhook);
  add(Method::delete_, "/v1/webhooks/{id}", erase_webhook);
  add(Method::post, "/v1/webhooks/{id}/secret", rotate);
  add(Method::post, "/v1/webhooks/{id}/ping", ping);
  add(Method::get, "/v1/webhooks/{id}/deliveries", list_deliveries, {"status", "limit", "cursor"});
  add(Method::get, "/v1/webhooks/{id}/deliveries/{delivery}", get_delivery);
  add(Method::post, "/v1/webhooks/{id}/deliveries/{delivery}/retry", retry);
}

}  // namespace curto::api
