// Tags and domains.
#include <algorithm>

#include "api/peers/shlink_call.hpp"
#include "base/json_values.hpp"
#include "base/text.hpp"

namespace curto::api::peers::shlink {
namespace {

using link_count_store::TagCount;

constexpr std::size_t kMostTags = 10'000;
constexpr std::size_t kMostDomains = 10'000;
// Clicks are kept by link, so a tag's are added up from its links.
constexpr std::int64_t kMostTagged = 5'000'000;
constexpr std::size_t kTaggedInAPass = 500'000;

JsonAnswer tags_page(const ShlinkCall& call, FunctionRef<Result<json::array>(std::span<const TagCount>)> describe) {
  const Result<Paging> paging = Paging::read(call.query, -1);
  if (!paging) return paging.error();
  Result<std::vector<TagCount>> tags = call.services.core.tags.list(call.principal, "", kMostTags + 1);
  if (!tags) return tags.error();
  if (tags->size() > kMostTags) return invalid("", "There are more than the limit of 10,000 tags. Use /v1/tags.");
  const std::string search = to_lower_unicode(call.query.text("searchTerm"));
  std::erase_if(*tags,
                [&](const TagCount& tag) { return to_lower_unicode(tag.name).find(search) == std::string::npos; });

  std::string_view order = call.query.text("orderBy");
  const std::string_view field = take_until(order, '-');
  if (field == "shortUrlsCount") {
    std::ranges::stable_sort(*tags, {}, &TagCount::links);
  } else if (!field.empty() && field != "tag") {
    return invalid("orderBy", "orderBy must be tag or shortUrlsCount.");
  }
  if (order == "DESC") std::ranges::reverse(*tags);

  const std::int64_t first = std::min(paging->offset(), std::ssize(*tags));
  Result<json::array> data =
      describe(std::span(*tags).subspan(first, std::min(paging->count(), std::ssize(*tags) - first)));
  if (!data) return data.error();
  return wrap("tags", paging->describe(std::move(*data), std::ssize(*tags)));
}

Result<json::array> with_visits(const ShlinkCall& call, std::span<const TagCount> tags) {
  std::int64_t tagged = 0;
  for (const TagCount& tag : tags) tagged += tag.links;
  if (tagged > kMostTagged)
    return invalid("itemsPerPage", "The page's tags have more than the limit of 5,000,000 links.");

  const Services& core = call.services.core;
  std::vector<GroupTotals> visits(tags.size());
  std::vector<GroupMember> members;
  for (std::size_t i = 0; i < tags.size(); ++i) {
    const Result<std::vector<LinkId>> links = core.finder.tagged(call.principal, tags[i].name);
    if (!links) return links.error();
    for (const LinkId link : *links) members.push_back({link, i});
    if (members.size() < kTaggedInAPass && i + 1 < tags.size()) continue;
    const Status added =
        add_to_groups(core.statistics.runs(), call.principal.workspace, std::exchange(members, {}), visits);
    if (!added) return added.error();
  }
  json::array data;
  for (std::size_t i = 0; i < tags.size(); ++i) {
    data.push_back(json::object{{"tag", tags[i].name},
                                {"shortUrlsCount", tags[i].links},
                                {"visitsSummary", visits_summary(visits[i].clicks, visits[i].bots)}});
  }
  return data;
}

// Shlink's clients do not know to call again, so they are told.
Status change_tag(const ShlinkCall& call, const std::string& tag, const std::optional<std::string>& new_name) {
  const Result<TagService::Progress> progress = call.services.core.tags.rename(call.principal, tag, new_name);
  if (!progress || progress->done) return outcome(progress);
  return unavailable("Only some of the tag's links have been changed so far. Make the same call again.");
}

json::object redirects(const Landing& landing) {
  return {{"baseUrlRedirect", text_or_null(landing.root_url)},
          {"regular404Redirect", text_or_null(landing.not_found_url)},
          {"invalidShortUrlRedirect", text_or_null(landing.not_found_url)}};
}

}  // namespace

JsonAnswer list_tags(const ShlinkCall& call) {
  return tags_page(call, [](std::span<const TagCount> tags) -> Result<json::array> {
    json::array names;
    for (const TagCount& tag : tags) names.emplace_back(tag.name);
    return names;
  });
}

JsonAnswer tag_stats(const ShlinkCall& call) {
  return tags_page(call, [&](std::span<const TagCount> tags) { return with_visits(call, tags); });
}

JsonAnswer rename_tag(const ShlinkCall& call) {
  Fields fields(call.body);
  const Result<std::vector<std::string>> old_name = parse_tags({fields.text("oldName").value_or("")});
  const Result<std::vector<std::string>> new_name = parse_tags({fields.text("newName").value_or("")});
  if (const Status read = fields.finish(); !read) return read.error();
  if (!old_name) return invalid("oldName", old_name.error().message);
  if (!new_name) return invalid("newName", new_name.error().message);
  // curto would merge the two.
  const auto taken = call.services.core.finder.list(call.principal, {.tag = new_name->front(), .limit = 1});
  if (!taken) return taken.error();
  if (!taken->links.empty() && *old_name != *new_name) return conflict("There is a tag of the new name already.");
  const Status renamed = change_tag(call, old_name->front(), new_name->front());
  return renamed ? JsonAnswer(json::value()) : renamed.error();
}

JsonAnswer delete_tags(const ShlinkCall& call) {
  for (const std::string& tag : call.query.all("tags[]")) {
    const Status removed = change_tag(call, tag, std::nullopt);
    if (!removed && removed.error().kind != ErrorKind::not_found) return removed.error();
  }
  return json::value();
}

JsonAnswer list_domains(const ShlinkCall& call) {
  const Result<DomainPage> page = call.services.domains.list(call.principal, "", kMostDomains);
  if (!page) return page.error();
  if (!page->next_cursor.empty())
    return invalid("", "There are more than the limit of 10,000 domains. Use /v1/domains.");
  json::array data;
  for (const DomainEntry& entry : page->entries) {
    const Domain* const domain = std::get_if<Domain>(&entry);
    if (domain == nullptr) continue;
    data.push_back(json::object{{"domain", domain->is_default() ? call.services.core.url.domain() : domain->name},
                                {"isDefault", domain->is_default()},
                                {"redirects", redirects(domain->landing)}});
  }
  // No domain falls back on another's.
  return wrap("domains", json::object{{"data", data}, {"defaultRedirects", redirects({})}});
}

JsonAnswer edit_domain(const ShlinkCall& call) {
  Fields fields(call.body);
  const auto url = [&](std::string_view name) {
    const std::optional<std::string> text = fields.text(name);
    return fields.is_null(name) ? std::string() : text;
  };
  const std::string name = fields.text("domain").value_or("");
  DomainInput input{.root_url = url("baseUrlRedirect"), .not_found_url = url("invalidShortUrlRedirect")};
  const std::optional<std::string> other = url("regular404Redirect");
  if (const Status read = fields.finish(); !read) return read.error();
  if (name.empty()) return invalid("domain", "domain is required.");
  if (other && input.not_found_url.value_or("").empty()) input.not_found_url = other;
  if (!other.value_or("").empty() && other != input.not_found_url) {
    return invalid("regular404Redirect", "regular404Redirect and invalidShortUrlRedirect cannot differ.");
  }
  const Result<DomainEntry> entry = call.services.domains.edit(call.principal, name, std::move(input));
  if (!entry) return entry.error();
  return json::value(std::visit([](const auto& held) { return redirects(held.landing); }, *entry));
}

}  // namespace curto::api::peers::shlink
