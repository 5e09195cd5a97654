#include <fmt/core.h>

#include "base/text.hpp"
#include "model/query_forwarding.hpp"
#include "store/link_count_store.hpp"
#include "transfer/export/writer.hpp"
#include "transfer/spool.hpp"

namespace curto::transfer {
namespace {

// nginx reads no token of more than 4,096 bytes.
constexpr std::size_t kLongestPart = 3900;
// Room for the longest domain and code.
constexpr int kBucketBytes = 2048;

constexpr std::string_view kPreface =
    R"( Include this file in nginx's `http` block, before any other map, and serve it with:
#
#   location / {
#     if ($curto_destination = "") { return 404; }
#     if ($curto_status = 301) { return 301 $curto_destination; }
#     if ($curto_status = 307) { return 307 $curto_destination; }
#     if ($curto_status = 308) { return 308 $curto_destination; }
#     return 302 $curto_destination;
#   }

)";

// nginx has no escape for a dollar sign, but takes the values of `geo` as they are.
constexpr std::string_view kHelpers = R"(
geo $curto_dollar {
  default "$";
}
map $args $curto_and_args {
  "" "";
  default "&$args";
}
)";

// Whether anyone may follow it, now and for ever, to one place.
bool is_plain(const Link& link, Time now) {
  const LinkSettings& settings = link.settings;
  return settings.password_hash.empty() && !settings.max_clicks && !settings.expires_at && settings.rules.empty() &&
         settings.starts_at.value_or(now) <= now && !link.warning;
}

// A map matches plain keys in any case, and refuses two that differ only in that. A pattern is exact.
std::string to_key(std::string_view text, bool must_be_exact) {
  std::string key = must_be_exact ? "\"~^" : "\"";
  for (const char c : text) {
    if (must_be_exact && !is_letter(c) && !is_digit(c) && c != '/' && static_cast<unsigned char>(c) < 0x80) {
      key += fmt::format("\\x{:02x}", c);
    } else {
      key.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
    }
  }
  return key + (must_be_exact ? "\\z\"" : "\"");
}

// The destination as the text of values, each but the last ending in the variable that has the next.
std::vector<std::string> to_parts(const LinkSettings& settings) {
  std::vector<std::string> parts(1);
  const auto add = [&](std::string_view text) {
    for (const char c : text) {
      if (parts.back().size() > kLongestPart) {
        parts.back() += fmt::format("${{curto_part_{}}}", parts.size() + 1);
        parts.emplace_back();
      }
      if (c == '$') {
        parts.back() += "${curto_dollar}";
      } else {
        parts.back().append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
      }
    }
  };
  const std::string_view whole = settings.destination;
  const std::string_view head = whole.substr(0, whole.find('#'));
  add(head);
  if (settings.forward_query && !is_signed(whole)) {
    const std::size_t mark = head.find('?');
    if (mark == std::string_view::npos) parts.back() += "$is_args";
    parts.back() += mark == std::string_view::npos || mark + 1 == head.size() ? "$args" : "$curto_and_args";
  }
  add(whole.substr(head.size()));
  return parts;
}

class NginxWriter final : public ExportWriter {
 public:
  explicit NginxWriter(const ExportContext& context) : context_(context) {}

  Status begin(std::string& out) override {
    const Result<std::int64_t> links = context_.database.fetch([&](Connection& connection) {
      std::int64_t sum = 0;
      for (const Workspace& each : context_.workspaces) sum += link_count_store::links_in(connection, each.id);
      return sum;
    });
    if (!links) return links.error();
    // Removed ones too, so that they do not become the default one. Other workspaces' are not this one's to know.
    for (const auto& [id, domain] : context_.all_domains) {
      const bool is_known = !context_.workspace || domain.was_shared || domain.workspace == context_.workspace;
      if (!domain.is_default() && is_known) hosts_ += fmt::format("  \"{0}\" \"{0}\";\n", domain.name);
    }
    waiting_["curto_status"];
    out.append(kNginxStart) += kPreface;
    out += fmt::format("map_hash_bucket_size {};\nmap_hash_max_size {};\n\n", kBucketBytes, kBucketBytes + *links);
    out += open_map("curto_destination", "\"\"");
    return {};
  }

  Result<bool> write(const Workspace& /*workspace*/, std::span<const WholeLink> page, std::string& out) override {
    std::vector<LinkName> names;
    std::vector<const Link*> links;
    for (const auto& [link, other_codes] : page) {
      if (link.status_at(context_.now) != LinkStatus::active) continue;
      if (!is_plain(link, context_.now)) {
        ++left_out_;
        continue;
      }
      if (is_served(link.name, link)) names.push_back(link.name);
      for (const LinkCode& other : other_codes) {
        if (is_served(other.name, link)) names.push_back(other.name);
      }
      links.resize(names.size(), &link);
    }
    const auto twinned =
        context_.database.fetch([&](Connection& connection) { return have_case_twins(connection, names); });
    if (!twinned) return twinned.error();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (const Status added = add(names[i], (*twinned)[i], links[i]->settings, out); !added) return added.error();
    }
    return false;
  }

  // The map that is open is closed, and the next one that waits is begun.
  Result<bool> end(std::string& out) override {
    if (draining_) {
      std::string piece(kPieceBytes, '\0');
      const Result<std::size_t> size = waiting_.begin()->second.read(drained_, piece);
      if (!size) return size.error();
      out.append(piece, 0, *size);
      drained_ = *size == 0 ? 0 : drained_ + *size;
      if (*size > 0) return true;
      waiting_.erase(waiting_.begin());
    }
    out += "}\n";
    draining_ = !waiting_.empty();
    if (draining_) {
      const std::string& variable = waiting_.begin()->first;
      out += open_map(variable, variable == "curto_status" ? "302" : "\"\"");
      return true;
    }
    if (!hosts_.empty()) out += fmt::format("map $host $curto_domain {{\n  default \"\";\n{}}}\n", hosts_);
    out += kHelpers;
    out += fmt::format("# Left out, for a password, a click limit, rules, dates or a warning: {}.\n", left_out_);
    return false;
  }

 private:
  [[nodiscard]] std::string open_map(std::string_view variable, std::string_view fallback) const {
    return fmt::format("map {}$uri ${} {{\n  default {};\n", hosts_.empty() ? "" : "$curto_domain", variable, fallback);
  }

  [[nodiscard]] bool is_served(const LinkName& name, const Link& link) const {
    const auto found = context_.all_domains.find(name.domain);
    return found != context_.all_domains.end() && found->second.serves(link.workspace);
  }

  Status add(const LinkName& name, bool must_be_exact, const LinkSettings& settings, std::string& out) {
    const std::string key = to_key(
        context_.domain_name(name.domain) + percent_decode(context_.url.path()) + "/" + name.code, must_be_exact);
    const auto entry = [&](std::string_view value) { return fmt::format("  {} \"{}\";\n", key, value); };
    const std::vector<std::string> parts = to_parts(settings);
    out += entry(parts.front());
    Status status;
    if (settings.redirect_type != 302)
      status = waiting_["curto_status"].append(entry(std::to_string(settings.redirect_type)));
    for (std::size_t i = 1; status && i < parts.size(); ++i) {
      status = waiting_[fmt::format("curto_part_{}", i + 1)].append(entry(parts[i]));
    }
    return status;
  }

  const ExportContext& context_;
  // The entries of the map of custom domains.
  std::string hosts_;
  std::int64_t left_out_ = 0;
  // The entries of the maps that follow the first, by their variables.
  std::map<std::string, Spool> waiting_;
  bool draining_ = false;
  std::uint64_t drained_ = 0;
};

}  // namespace

std::unique_ptr<ExportWriter> make_nginx_writer(const ExportContext& context) {
  return std::make_unique<NginxWriter>(context);
}

}  // namespace curto::transfer
