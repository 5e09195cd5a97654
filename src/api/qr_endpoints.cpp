#include "api/qr_endpoints.hpp"

#include "api/link_json.hpp"

#include "model/qr_code.hpp"

namespace curto::api {
namespace {

Result<QrStyle> read_style(const http::Query& query) {
  constexpr QrStyle kUsual;
  const auto read_color = [&](std::string_view name, std::optional<Color> usual) {
    return query.text(name).empty() ? usual : parse_color(query.text(name));
  };
  const auto format = query.choice<QrFormat>("format", kQrFormatNames);
  if (!format) return format.error();
  const Result<std::int64_t> size = query.integer("size", kUsual.size, 32, 4096);
  if (!size) return size.error();
  const Result<std::int64_t> margin = query.integer("margin", kUsual.margin, 0, 16);
  if (!margin) return margin.error();
  const std::optional<Color> color = read_color("color", kUsual.color);
  if (!color) return invalid("color", "color must be six hex digits, such as 102a43.");
  const std::optional<Color> background = read_color("background", kUsual.background);
  if (!background && query.text("background") != "transparent") {
    return invalid("background", "background must be six hex digits, such as ffffff, or transparent.");
  }
  const auto correction = query.choice<QrCorrection>("error_correction", kQrCorrectionNames);
  if (!correction) return correction.error();
  return QrStyle{
      format->value_or(kUsual.format),        static_cast<int>(*size), static_cast<int>(*margin), *color, background,
      correction->value_or(kUsual.correction)};
}

Answer draw(const Services& services, const Call& call) {
  const Result<QrStyle> style = read_style(call.query);
  if (!style) return style.error();
  const Result<Link> link = find_named_link(services, call);
  if (!link) return link.error();
  Result<std::string> picture = draw_qr_code(services.formatter.short_url(link->name), *style);
  if (!picture) return picture.error();
  return http::make_response(200, style->format == QrFormat::svg ? "image/svg+xml" : "image/png", std::move(*picture));
}

}  // namespace

void add_qr_endpoints(Endpoints& endpoints, const Services& services) {
  endpoints.push_back({http::Method::get,
                       "/v1/links/{code}/qr",
                       Role::viewer,
                       {"domain", "format", "size", "margin", "color", "background", "error_correction"},
                       with(services, draw)});
}

}  // namespace curto::api
