#include <fmt/core.h>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "model/account.hpp"
#include "model/unicode.hpp"
#include "transfer/jsonl/field_names.hpp"
#include "transfer/jsonl/lines.hpp"

namespace curto::transfer::jsonl {
namespace {

namespace json = boost::json;

// Takes the fields of an object, and keeps the first fault. One that is absent or null gives the fallback.
class Fields {
 public:
  Fields(json::value& object, Status& status) : object_(object.if_object()), status_(status) {
    if (object_ == nullptr) fail(invalid("", "An object is expected where there is none."));
  }

  void fail(const Error& error) {
    if (status_) status_ = error;
  }

  std::optional<json::value> take(std::string_view name, json::kind kind, std::string_view described) {
    json::value* const found = object_ == nullptr ? nullptr : object_->if_contains(name);
    if (found == nullptr) return std::nullopt;
    json::value value = std::move(*found);
    object_->erase(name);
    if (value.kind() == kind) return value;
    if (!value.is_null()) refuse(name, described);
    return std::nullopt;
  }

  std::string text(std::string_view name) {
    const auto value = take(name, json::kind::string, "text");
    return value ? std::string(value->get_string().subview()) : "";
  }

  bool truth(std::string_view name, bool fallback = false) {
    const auto value = take(name, json::kind::bool_, "true or false");
    return value ? value->get_bool() : fallback;
  }

  std::optional<std::int64_t> count(std::string_view name) {
    const auto value = take(name, json::kind::int64, "a whole number");
    if (value && value->get_int64() < 0) refuse(name, "0 or more");
    return value ? std::optional(value->get_int64()) : std::nullopt;
  }

  std::optional<Time> time(std::string_view name) {
    const std::string given = text(name);
    return given.empty() ? std::nullopt : std::optional(checked(parse_time(given, name)));
  }

  Time required_time(std::string_view name) { return required(name, time(name)); }

  template <typename T>
  T required(std::string_view name, std::optional<T> value) {
    if (!value) refuse(name, "given, and one that curto knows");
    return value.value_or(T{});
  }

  template <typename T>
  T checked(Result<T> result) {
    if (result) return std::move(*result);
    fail(result.error());
    return {};
  }

  // Reads the object under `name`, if there is one.
  void inside(std::string_view name, const auto& read) {
    if (auto value = take(name, json::kind::object, "an object")) read_whole(*value, read);
  }

  void read_whole(json::value& value, const auto& read) {
    Fields inner(value, status_);
    read(inner);
    inner.finish();
  }

  json::array items(std::string_view name) {
    auto value = take(name, json::kind::array, "an array");
    return value ? std::move(value->get_array()) : json::array{};
  }

  // Those that are not taken yet.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names;
    if (object_ == nullptr) return names;
    for (const json::key_value_pair& field : *object_) names.emplace_back(field.key());
    return names;
  }

  void finish() {
    if (object_ == nullptr || object_->empty()) return;
    const std::string name = json::serialize(object_->begin()->key());
    fail(invalid("", fmt::format("This curto does not know the field {}.", name.size() > 100 ? "there" : name)));
  }

  void refuse(std::string_view name, std::string_view described) {
    fail(invalid(std::string(name), fmt::format("{} must be {}.", name, described)));
  }

 private:
  json::object* object_;
  Status& status_;
};

Code read_code(Fields& fields) {
  Code code{fields.text("domain"), fields.text("code"), fields.truth("is_alias", true)};
  if (code.code.empty()) fields.refuse("code", "given");
  normalise_to_nfc(code.code);
  return code;
}

LinkSettings read_settings(Fields& fields) {
  LinkSettings settings{
      .destination = fields.text("long_url"),
      .title = fields.text("title"),
      .starts_at = fields.time("starts_at"),
      .expires_at = fields.time("expires_at"),
      .redirect_type = fields.checked(parse_redirect_type(fields.count("redirect_type").value_or(302))),
      .forward_query = fields.truth("forward_query", true),
      .forward_path = fields.truth("forward_path"),
      .max_clicks = fields.count("max_clicks"),
      .password_hash = fields.text("password_hash"),
      .rules = fields.checked(parse_rules(fields.items("rules")))};
  for (const json::value& tag : fields.items("tags")) {
    if (tag.is_string()) settings.tags.emplace_back(tag.get_string().subview());
    if (!tag.is_string()) fields.refuse("tags", "an array of texts");
  }
  return settings;
}

void read_verdicts(Fields& fields, Link& link) {
  constexpr std::size_t kLongestDetail = 2000;
  fields.inside("takedown", [&](Fields& inner) {
    link.takedown = Takedown{inner.required("source", parse_verdict_source(inner.text("source"))),
                             inner.checked(parse_reason(inner.text("reason"))), inner.required_time("at"),
                             inner.truth("was_disabled")};
  });
  fields.inside("warning", [&](Fields& inner) {
    link.warning = Warning{inner.required("source", parse_verdict_source(inner.text("source"))),
                           inner.required("threat", parse_threat(inner.text("threat"))),
                           inner.checked(curto::parse_line(inner.text("detail"), "detail", kLongestDetail)),
                           inner.time("expires_at")};
  });
  if (link.takedown.has_value() != (link.status == LinkStatus::taken_down)) {
    fields.refuse("status", "taken_down where there is a takedown, and only there");
  }
}

LinkLine read_link(Fields& fields) {
  LinkLine line{fields.text("workspace"), {read_code(fields)}};
  for (json::value& other : fields.items("other_codes")) {
    fields.read_whole(other, [&](Fields& inner) { line.codes.push_back(read_code(inner)); });
  }
  Link& link = line.link;
  link.settings = read_settings(fields);
  link.status = fields.required("status", parse_link_status(fields.text("status")));
  if (link.status == LinkStatus::deleted) fields.refuse("status", "active, disabled, expired or taken_down");
  link.created_at = fields.required_time("created_at");
  link.updated_at = fields.time("updated_at");
  link.deleted_at = fields.time("deleted_at");
  link.spent_clicks = fields.count("spent_clicks").value_or(0);
  link.imported_clicks = fields.count("imported_clicks").value_or(0);
  line.has_password = fields.truth("has_password");
  read_verdicts(fields, link);
  return line;
}

DomainLine read_domain(Fields& fields) {
  return {fields.text("workspace"),
          {.name = fields.checked(parse_domain_name(fields.text("name"))),
           .shared = fields.truth("shared"),
           .was_shared = fields.truth("was_shared"),
           .removed = fields.truth("removed"),
           .landing = {fields.text("root_url"), fields.text("not_found_url")},
           .created_at = fields.required_time("created_at")}};
}

PeriodClicks read_clicks(Fields& fields) {
  PeriodClicks period{
      kRolledUpGrains.at(fields.required("period", parse_name<std::size_t>(kPeriodNames, fields.text("period"))))};
  if (period.grain != Grain::total) period.start = to_second(fields.required_time("start"));
  period.clicks = fields.count("clicks").value_or(0);
  period.bots = fields.count("bots").value_or(0);
  for (const Dimension dimension : kDimensions) {
    fields.inside(kBreakdownNames[dimension], [&](Fields& inner) {
      for (const std::string& name : inner.names()) period.names[dimension][name] = inner.count(name).value_or(0);
    });
  }
  fields.inside("variants", [&](Fields& inner) {
    for (std::size_t number = 1; number < kVariants; ++number) {
      period.variants[number] = inner.count(std::to_string(number)).value_or(0);
    }
  });
  const std::string visitors = fields.text("visitors");
  period.visitors = visitors.empty() ? std::string(1, '\0') : from_base64(visitors).value_or("");
  return period;
}

Line read_line(Fields& fields) {
  const std::string type = fields.text("type");
  if (type == "link") return read_link(fields);
  if (type == "clicks") return read_clicks(fields);
  if (type == "erased") return ErasedLine{read_code(fields)};
  if (type == "domain") return read_domain(fields);
  if (type == "workspace") {
    return WorkspaceLine{fields.checked(parse_workspace_name(fields.text("handle"), "handle")),
                         fields.checked(parse_workspace_name(fields.text("name"), "name"))};
  }
  if (type == "curto") {
    const Opening opening{fields.required("version", fields.count("version"))};
    if (opening.version > kVersion) {
      fields.fail(invalid("version", fmt::format("The export has version {}, but this curto reads only version {}. "
                                                 "Run a newer curto.",
                                                 opening.version, kVersion)));
    }
    return opening;
  }
  if (type != "end") fields.refuse("type", "curto, workspace, domain, link, clicks, erased or end");
  return Closing{};
}

}  // namespace

Result<Line> parse_line(std::string_view text) {
  std::array<unsigned char, 8192> room;
  json::monotonic_resource memory(room.data(), room.size());
  boost::system::error_code unreadable;
  json::value value = json::parse(text, unreadable, &memory);
  if (unreadable || !value.is_object()) {
    return invalid("", fmt::format("Each line of an export must be one JSON object{}.",
                                   unreadable ? " (" + unreadable.message() + ")" : ""));
  }
  Status status;
  Fields fields(value, status);
  Line line = read_line(fields);
  fields.finish();
  return status ? Result<Line>(std::move(line)) : status.error();
}

}  // namespace curto::transfer::jsonl
