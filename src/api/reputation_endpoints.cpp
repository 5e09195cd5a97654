#include "api/reputation_endpoints.hpp"

#include "api/accounts/handlers.hpp"
#include "base/json_values.hpp"
#include "model/destination.hpp"

namespace curto::api {
namespace {

json::object list_entry_json(const ListEntry& entry) {
  return {{"id", entry.id},
          {"list", entry.list()},
          {"pattern", entry.pattern()},
          {"note", text_or_null(entry.note)},
          {"created_at", format_time(entry.created_at)}};
}

Answer list_entries(Reputation& reputation, const Call& call) {
  return show_page(
      call, [&](IdPage page) { return reputation.lists.page(call.query.text("list"), call.query.text("q"), page); },
      list_entry_json);
}

Answer add_entry(Reputation& reputation, const Call& call) {
  Fields fields(parse_json(call.body));
  const std::string list = fields.required("list");
  const std::string pattern = fields.required("pattern");
  const std::string note = fields.text("note").value_or("");
  if (const Status read = fields.finish(); !read) return read.error();
  const Result<ListEntry> entry = reputation.lists.add(call.principal, list, pattern, note);
  return entry ? Answer(json_response(201, list_entry_json(*entry))) : entry.error();
}

Answer remove_entry(Reputation& reputation, const Call& call) {
  return empty_response(reputation.lists.remove(call.principal, call.id()));
}

Answer show_sources(Reputation& reputation, const Call& /*call*/) {
  // A list that cannot be read is what this is for.
  std::ignore = reputation.feeds.wait();
  json::array feeds;
  for (const Feed& feed : reputation.feeds.all()) {
    const auto [copy, problem] = feed.state();
    feeds.push_back({{"name", feed.name()},
                     {"entries", copy ? copy->summary.entries : 0},
                     {"skipped_lines", copy ? copy->summary.skipped : 0},
                     {"read_at", time_or_null(copy ? std::optional(copy->read_at) : std::nullopt)},
                     {"problem", text_or_null(problem)}});
  }
  json::array providers;
  for (const std::unique_ptr<Provider>& provider : reputation.providers()) {
    providers.push_back({{"name", to_string(provider->source())}, {"problem", text_or_null(provider->problem())}});
  }
  return json_response(200, {{"blocklists", std::move(feeds)}, {"providers", std::move(providers)}});
}

Answer look_up(Reputation& reputation, const Call& call) {
  Fields fields(parse_json(call.body));
  const Result<Destination> destination = parse_destination(fields.required("long_url"), /*allow_private=*/true);
  if (const Status read = fields.finish(); !read) return read.error();
  if (!destination) return destination.error();
  const Result<LocalLists> local = reputation.local_lists();
  if (!local) return local.error();
  const Listing listing = local->look_up(destination->url);
  const Result<std::optional<ListEntry>> entry = reputation.lists.find(listing.match ? listing.match->entry : 0);
  if (!entry) return entry.error();
  return json_response(200, {{"refused", listing.is_refused()},
                             {"entry", *entry ? json::value(list_entry_json(**entry)) : nullptr},
                             {"blocklist", text_or_null(listing.feed != nullptr ? listing.feed->name() : "")}});
}

}  // namespace

void add_reputation_endpoints(Endpoints& endpoints, Reputation& reputation) {
  using enum http::Method;
  const auto add = [&](http::Method method, std::string_view path, Answer (*handler)(Reputation&, const Call&),
                       std::vector<std::string_view> query = {}) {
    endpoints.push_back({method, path, Role::operator_, std::move(query), with(reputation, handler), Access::install});
  };
  add(get, "/v1/reputation/entries", list_entries, {"list", "q", "limit", "cursor"});
  add(post, "/v1/reputation/entries", add_entry);
  add(delete_, "/v1/reputation/entries/{id}", remove_entry);
  add(get, "/v1/reputation/sources", show_sources);
  add(post, "/v1/reputation/lookup", look_up);
}

}  // namespace curto::api
