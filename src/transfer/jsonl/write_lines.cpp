#include <boost/json/monotonic_resource.hpp>
#include <boost/json/serializer.hpp>

#include "base/crypto.hpp"
#include "base/function_ref.hpp"
#include "transfer/jsonl/field_names.hpp"
#include "transfer/jsonl/lines.hpp"

namespace curto::transfer::jsonl {
namespace {

namespace json = boost::json;

void append(std::string& out, std::string_view type, FunctionRef<void(json::object&)> fill) {
  // Most lines then need no heap.
  std::array<unsigned char, 4096> room;
  json::monotonic_resource memory(room.data(), room.size());
  // Up to this size, an object needs no hash table.
  json::object fields(18, &memory);
  fields["type"] = type;
  fill(fields);
  json::serializer serializer;
  serializer.reset(&fields);
  for (std::array<char, 2048> text; !serializer.done();) out += serializer.read(text.data(), text.size());
  out += '\n';
}

// What is absent, empty or zero is left out.
void put(json::object& fields, std::string_view name, std::string_view text) {
  if (!text.empty()) fields[name] = text;
}

void put(json::object& fields, std::string_view name, const std::optional<Time>& time) {
  if (time) fields[name] = format_time(*time);
}

void put_count(json::object& fields, std::string_view name, std::int64_t count) {
  if (count != 0) fields[name] = count;
}

void put_code(json::object& fields, const Code& code) {
  put(fields, "domain", code.domain);
  fields["code"] = code.code;
  fields["is_alias"] = code.is_alias;
}

void put_settings(json::object& fields, const LinkSettings& settings) {
  put(fields, "title", settings.title);
  if (!settings.tags.empty()) fields["tags"] = json::array(settings.tags.begin(), settings.tags.end());
  fields["redirect_type"] = settings.redirect_type;
  fields["forward_query"] = settings.forward_query;
  fields["forward_path"] = settings.forward_path;
  put(fields, "starts_at", settings.starts_at);
  put(fields, "expires_at", settings.expires_at);
  put_count(fields, "max_clicks", settings.max_clicks.value_or(0));
  if (!settings.rules.empty()) fields["rules"] = to_json(settings.rules);
  put(fields, "password_hash", settings.password_hash);
}

void put_verdicts(json::object& fields, const Link& link) {
  if (const std::optional<Takedown>& takedown = link.takedown) {
    fields["takedown"] = {{"source", to_string(takedown->source)},
                          {"reason", takedown->reason},
                          {"at", format_time(takedown->at)},
                          {"was_disabled", takedown->was_disabled}};
  }
  if (const std::optional<Warning>& warning = link.warning) {
    json::object& inner = fields["warning"].emplace_object();
    inner["source"] = to_string(warning->source);
    inner["threat"] = to_string(warning->threat);
    put(inner, "detail", warning->detail);
    put(inner, "expires_at", warning->expires_at);
  }
}

}  // namespace

void append_line(std::string& out, const Opening& line) {
  append(out, "curto", [&](json::object& fields) { fields["version"] = line.version; });
}

void append_line(std::string& out, const Closing& /*line*/) {
  append(out, "end", [](json::object& /*fields*/) {});
}

void append_line(std::string& out, const WorkspaceLine& line) {
  append(out, "workspace", [&](json::object& fields) {
    fields["handle"] = line.handle;
    fields["name"] = line.name;
  });
}

void append_line(std::string& out, const DomainLine& line) {
  append(out, "domain", [&](json::object& fields) {
    const Domain& domain = line.domain;
    put(fields, "workspace", line.workspace);
    fields["name"] = domain.name;
    fields["shared"] = domain.shared;
    fields["was_shared"] = domain.was_shared;
    fields["removed"] = domain.removed;
    put(fields, "root_url", domain.landing.root_url);
    put(fields, "not_found_url", domain.landing.not_found_url);
    put(fields, "created_at", domain.created_at);
  });
}

void append_line(std::string& out, const LinkLine& line) {
  append(out, "link", [&](json::object& fields) {
    const Link& link = line.link;
    put(fields, "workspace", line.workspace);
    put_code(fields, line.codes.front());
    if (line.codes.size() > 1) {
      json::array& others = fields["other_codes"].emplace_array();
      for (const Code& code : std::span(line.codes).subspan(1))
        put_code(others.emplace_back(json::object_kind).get_object(), code);
    }
    fields["long_url"] = link.settings.destination;
    fields["status"] = to_string(link.status);
    put(fields, "created_at", link.created_at);
    put(fields, "updated_at", link.updated_at);
    put(fields, "deleted_at", link.deleted_at);
    put_settings(fields, link.settings);
    if (line.has_password) fields["has_password"] = true;
    put_count(fields, "spent_clicks", link.spent_clicks);
    put_count(fields, "imported_clicks", link.imported_clicks);
    put_verdicts(fields, link);
  });
}

void append_line(std::string& out, const ErasedLine& line) {
  append(out, "erased", [&](json::object& fields) { put_code(fields, line.code); });
}

void append_line(std::string& out, const PeriodClicks& line) {
  append(out, "clicks", [&](json::object& fields) {
    fields["period"] = kPeriodNames.at(std::ranges::find(kRolledUpGrains, line.grain) - kRolledUpGrains.begin());
    if (line.grain != Grain::total) put(fields, "start", from_second(line.start));
    fields["clicks"] = line.clicks;
    put_count(fields, "bots", line.bots);
    if (line.clicks == 0) return;
    for (const Dimension dimension : kDimensions) {
      json::object& names = fields[kBreakdownNames[dimension]].emplace_object();
      for (const auto& [name, clicks] : line.names[dimension]) names[name] = clicks;
    }
    json::object variants(fields.storage());
    for (std::size_t number = 1; number < kVariants; ++number)
      put_count(variants, std::to_string(number), line.variants[number]);
    if (!variants.empty()) fields["variants"] = std::move(variants);
    fields["visitors"] = to_base64(line.visitors);
  });
}

}  // namespace curto::transfer::jsonl
