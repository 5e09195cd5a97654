#include "api/create_endpoints.hpp"

#include <fmt/core.h>

#include "api/link_json.hpp"
#include "http/problem.hpp"

namespace curto::api {
namespace {

using Results = std::vector<Result<CreatedLink>>;

// The standard writes it in quotes; most clients do not.
std::string_view idempotency_header(const Call& call) {
  const std::string_view value = call.request.header("idempotency-key");
  const bool quoted = value.size() >= 2 && value.starts_with('"') && value.ends_with('"');
  return quoted ? value.substr(1, value.size() - 2) : value;
}

Result<CreateRequest> read_request(Fields& fields, const Call& call) {
  Result<LinkInput> input = read_link_input(fields);
  if (!input) return input.error();
  CreateRequest request{.input = std::move(*input),
                        .domain = fields.text("domain").value_or(std::string(call.query.text("domain"))),
                        .idempotency_key = fields.text("idempotency_key").value_or(""),
                        .reuse_existing = fields.boolean("reuse_existing").value_or(false)};
  const Status read = fields.finish();
  return read ? Result<CreateRequest>(std::move(request)) : read.error();
}

// Each result as a link or a problem. Blocks if `count_clicks`, for links that were there before.
json::array results_json(const Services& services, const Results& results, bool count_clicks) {
  std::vector<Link> earlier;
  for (const Result<CreatedLink>& result : results) {
    if (count_clicks && result && !result->is_new) earlier.push_back(result->link);
  }
  json::array counted = links_json(services, earlier);
  json::array items;
  std::size_t next = 0;
  for (const Result<CreatedLink>& result : results) {
    if (!result) {
      items.push_back(http::problem_json(result.error()));
    } else if (result->is_new || !count_clicks) {
      items.push_back(link_json(services, result->link, result->is_new ? std::optional(0) : std::nullopt));
    } else {
      items.push_back(std::move(counted[next++]));
    }
  }
  return items;
}

Answer respond_one(const Services& services, const Results& results, bool count_clicks) {
  const Result<CreatedLink>& result = results.front();
  if (!result) return result.error();
  if (result->is_new) return json_response(201, link_json(services, result->link, 0));
  return json_response(201, results_json(services, results, count_clicks).front());
}

// What befell every item alike, and is no item's fault, is the answer to the whole call.
Answer respond_bulk(const Services& services, const Results& results, bool count_clicks) {
  for (const ErrorKind kind : {ErrorKind::unavailable, ErrorKind::rate_limited}) {
    const auto befell = [kind](const Result<CreatedLink>& result) { return !result && result.error().kind == kind; };
    if (!results.empty() && std::ranges::all_of(results, befell)) return results.front().error();
  }
  return items_response(results_json(services, results, count_clicks));
}

using Respond = decltype(&respond_one);

// Results arrive on the writer's thread, which has time only for the reply to one new link. The rest go back to the
// pool. If that is full they are still answered, since the links are made, but without looking up earlier clicks.
LinkCreator::Done reply_with(Respond respond, const Services& services, Reply reply) {
  return [respond, &services, reply = std::move(reply)](Results done) {
    if (done.size() == 1 && (!done.front() || done.front()->is_new)) return reply(respond(services, done, false));
    const auto results = std::make_shared<const Results>(std::move(done));
    const auto finish = [respond, &services, reply, results] { reply(respond(services, *results, true)); };
    if (!services.pool.submit(finish)) reply(respond(services, *results, false));
  };
}

Result<std::vector<Result<CreateRequest>>> read_one(const Call& call) {
  Fields fields(parse_json(call.body));
  std::vector<Result<CreateRequest>> requests;
  Result<CreateRequest>& request = requests.emplace_back(read_request(fields, call));
  if (const std::string_view key = idempotency_header(call); request && !key.empty()) {
    if (!request->idempotency_key.empty() && request->idempotency_key != key) {
      return invalid("idempotency_key", "idempotency_key and the Idempotency-Key header differ.");
    }
    request->idempotency_key = key;
  }
  return requests;
}

Result<std::vector<Result<CreateRequest>>> read_bulk(const Call& call) {
  Fields body(parse_json(call.body));
  const json::array* const items = body.array("items");
  if (const Status read = body.finish(); !read) return read.error();
  if (const Status counted = check_bulk_size(items, "items"); !counted) return counted.error();
  const std::string_view key = idempotency_header(call);
  std::vector<Result<CreateRequest>> requests;
  for (const json::value& item : *items) {
    Fields fields(item);
    Result<CreateRequest>& request = requests.emplace_back(read_request(fields, call));
    if (request && request->idempotency_key.empty() && !key.empty()) {
      request->idempotency_key = fmt::format("{}#{}", key, requests.size());
    }
  }
  return requests;
}

LateHandler make_handler(const Services& services, decltype(read_one)* read, Respond respond) {
  return [&services, read, respond](const Call& call, Reply reply) {
    auto requests = read(call);
    if (!requests) return reply(requests.error());
    services.creator.create(call.principal, std::move(*requests), reply_with(respond, services, std::move(reply)));
  };
}

Answer check_alias(const Services& services, const Call& call) {
  if (call.query.text("alias").empty()) return invalid("alias", "alias is required.");
  const Status free = services.creator.check_alias(call.principal, call.query.text("alias"), call.query.text("domain"));
  if (!free && free.error().field != "custom_alias") return free.error();
  return json_response(
      200, {{"available", static_cast<bool>(free)}, {"reason", free ? nullptr : json::value(free.error().message)}});
}

}  // namespace

void add_create_endpoints(Endpoints& endpoints, const Services& services) {
  for (const std::string_view path : {"/v1/links", "/links"}) {
    endpoints.push_back(
        {http::Method::post, path, Role::editor, {"domain"}, make_handler(services, read_one, respond_one)});
  }
  endpoints.push_back({http::Method::post,
                       "/v1/links/bulk",
                       Role::editor,
                       {"domain"},
                       make_handler(services, read_bulk, respond_bulk)});
  endpoints.push_back(
      {http::Method::get, "/v1/alias-check", Role::editor, {"alias", "domain"}, with(services, check_alias)});
}

}  // namespace curto::api
