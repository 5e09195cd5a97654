#include "transfer/import/sources.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace curto::transfer {
namespace {

constexpr std::size_t kLongestName = 256;

constexpr auto kSharedColumns = std::to_array<Columns>({
    {Field::destination,
     "longurl destinationurl destination originalurl targeturl target longlink destinationlink originallink "
     "redirectto redirecturl fullurl to destino"},
    {Field::code, "code shortcode customalias alias slug keyword slashtag backhalf shortname código codigo atalho"},
    {Field::path, "path originalpath from oldpath"},
    {Field::short_url, "shorturl shortlink shortenedurl shortenedlink tinyurl oldurl"},
    {Field::domain, "domain dominio domínio"},
    {Field::title, "title name description notes título titulo nome nombre"},
    {Field::tags, "tags tag labels etiquetas"},
    {Field::created_at, "createdat datecreated created creationdate createdon createddate timestamp date"},
    {Field::starts_at, "startsat validsince validfrom startdate"},
    {Field::expires_at, "expiresat expires expiry expiration expirationdate expirydate expireson validuntil"},
    {Field::clicks, "clicks totalclicks visits hits clickcount visitcount visitscount clics cliques"},
    {Field::max_clicks, "maxclicks maxvisits clickslimit clicklimit"},
    {Field::status, "status active enabled isactive isenabled"},
    {Field::is_banned, "banned disabled blocked deleted isbanned isdisabled isblocked isdeleted"},
    {Field::has_password,
     "haspassword passwordprotected passwordrequired passwordenabled protected isprotected ispasswordprotected"},
    {Field::unsure_password,
     "password* linkpassword pass passcode passphrase pwd pin contraseña senha palavrapasse passwort motdepasse"},
    {Field::has_rules, "hasrules"},
    {Field::redirect_type, "redirecttype statuscode"},
    {Field::forward_query, "forwardquery"},
    {Field::forward_path, "forwardpath"},
    {Field::some_url, "url link enlace"},
    {Field::short_url, "link"},
});

std::vector<Source> describe_sources() {
  const std::string_view yourls_warning =
      "YOURLS's plugins keep passwords and expiry outside this file. If you used one, set those again.";
  const std::string_view bitly_warning = "Only a domain of your own can be pointed at curto: bit.ly stays with Bitly.";
  return {
      {.name = "curto",
       .recognised_by = "shorturl code longurl haspassword",
       .columns = {{Field::other_paths, "othercodes"}},
       .tag_separators = "|",
       .escapes_formulas = true,
       .has_curto_statuses = true},
      {.name = "Bitly",
       .recognised_by = "link customlink | link destinationurl engagements* | link destinationurl datecreated | "
                        "bitlink | link custombitlinks | id link archived deeplinks",
       .columns = {{Field::short_url, "link bitlink"},
                   {Field::custom_url, "customlink custombitlink custombitlinks"},
                   {Field::clicks, "engagements*"},
                   {Field::has_rules, "dynamicroutingdestinations deeplinks"}},
       .dates = DateOrder::month_first,
       .warning = bitly_warning},
      {.name = "YOURLS",
       .recognised_by = "keyword url timestamp | shorturl url timestamp ip",
       .columns = {{Field::destination, "url"}},
       .table = "url",
       .table_columns = "keyword url title timestamp ip clicks",
       .code_is_last_segment = true,
       .warning = yourls_warning},
      {.name = "YOURLS",
       .recognised_by = "source target hits",
       .columns = {{Field::path, "source"}},
       .warning = yourls_warning},
      {.name = "Shlink",
       .recognised_by = "shortcode longurl datecreated",
       .columns = {{Field::starts_at, "metavalidsince"},
                   {Field::expires_at, "metavaliduntil"},
                   {Field::max_clicks, "metamaxvisits"},
                   {Field::clicks, "visitssummarytotal"},
                   {Field::has_rules, "hasredirectrules"}}},
      {.name = "Shlink",
       .recognised_by = "shortcode shorturl longurl visits",
       .columns = {{Field::path, "shortcode"}},
       .tag_separators = "|",
       .warning = "Shlink's web client leaves out validity dates, visit limits and rules, so links that had ended "
                  "redirect again. Its API's JSON has the dates and the limits."},
      {.name = "Shlink", .recognised_by = "shortcode longurl", .tag_separators = ",|"},
      {.name = "Kutt",
       .recognised_by = "address target",
       .columns = {{Field::code, "address"}, {Field::expires_at, "expirein"}, {Field::has_password, "password"}},
       .hides_passwords = true},
      {.name = "Dub",
       .recognised_by = "key url shortlink",
       .columns = {{Field::destination, "url"}, {Field::password, "password"}, {Field::has_rules, "geo* ios android"}},
       .hides_passwords = true},
      {.name = "Dub",
       .recognised_by = "shortlink destinationurl",
       .tag_separators = ",",
       .hides_passwords = true,
       .escapes_formulas = true,
       .warning = "Dub's CSV leaves out expiry and targeting. Its API's JSON has the expiry, and the passwords."},
      {.name = "Chhoto URL",
       .recognised_by = "shortlink longlink hits | id shorturl longurl hits",
       .columns = {{Field::code, "shortlink shorturl"}, {Field::expires_at, "expirytime"}},
       .table = "urls",
       .table_columns = "id shorturl longurl hits expirytime notes"},
      {.name = "Rebrandly", .recognised_by = "slashtag destination", .columns = {{Field::domain, "domainname"}}},
      {.name = "Short.io",
       .recognised_by = "originalurl originalpath | originalurl idstring | originalurl shorturl path",
       .hides_passwords = true},
      {.name = "spreadsheet"},
  };
}

bool matches(std::string_view name, std::string_view key) {
  return name.ends_with('*') ? key.starts_with(name.substr(0, name.size() - 1)) : key == name;
}

bool has_all(std::string_view names, std::span<const std::string> keys) {
  return std::ranges::all_of(split_list(names, ' '), [&](std::string_view name) {
    return std::ranges::any_of(keys, [&](const std::string& key) { return matches(name, key); });
  });
}

void assign(Layout& layout, const Columns& columns, std::span<const std::string> keys) {
  const Field field = columns.field;
  const bool is_guard = field == Field::status || field == Field::is_banned || field == Field::has_password ||
                        field == Field::unsure_password;
  for (const std::string_view name : split_list(columns.names, ' ')) {
    for (std::size_t i = 0; i < keys.size() && (is_guard || !layout[field]); ++i) {
      if (!matches(name, keys[i]) || layout.uses(i)) continue;
      if (layout[field]) {
        layout.guards.emplace_back(field, i);
      } else {
        layout[field] = i;
      }
    }
  }
}

}  // namespace

std::span<const Source> all_sources() {
  static const std::vector<Source> sources = describe_sources();
  return sources;
}

std::string column_key(std::string_view name) {
  std::string key = to_lower_unicode(name.substr(0, kLongestName));
  for (const std::string_view invisible : {"\u00A0", "\uFEFF"}) {
    for (std::size_t at = 0; (at = key.find(invisible, at)) != std::string::npos;) key.erase(at, invisible.size());
  }
  std::erase_if(key, [](char c) { return static_cast<unsigned char>(c) < 0x80 && !is_letter(c) && !is_digit(c); });
  return key;
}

bool Layout::uses(std::size_t column) const {
  return std::ranges::count(columns, column) > 0 ||
         std::ranges::any_of(guards, [&](const auto& guard) { return guard.second == column; });
}

std::size_t Layout::known_columns() const {
  return std::ranges::count_if(columns, [](const auto& column) { return column.has_value(); });
}

Layout find_layout(std::span<const std::string> keys) {
  const auto found = std::ranges::find_if(all_sources(), [&](const Source& source) {
    return std::ranges::any_of(split_list(source.recognised_by, '|'),
                               [&](std::string_view names) { return has_all(names, keys); });
  });
  return layout_of(found == all_sources().end() ? all_sources().back() : *found, keys);
}

Layout layout_of(const Source& source, std::span<const std::string> keys) {
  Layout layout{&source};
  for (const Columns& columns : source.columns) assign(layout, columns, keys);
  for (const Columns& columns : kSharedColumns) assign(layout, columns, keys);
  std::optional<std::size_t>& open = layout[layout[Field::destination] ? Field::short_url : Field::destination];
  if (!open) open = layout[Field::some_url];
  layout[Field::some_url].reset();
  return layout;
}

Layout table_layout(const Source& source) {
  const std::vector<std::string_view> names = split_list(source.table_columns, ' ');
  return layout_of(source, std::vector<std::string>(names.begin(), names.end()));
}

}  // namespace curto::transfer
