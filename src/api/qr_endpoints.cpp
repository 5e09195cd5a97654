#include "api/qr_endpoints.hpp"

#include "api/link_json.hpp"
#include "base/text.hpp"
#include "model/qr_code.hpp"

namespace curto::api {
namespace {

Result<QrStyle> read_style(const http::Query& query) {
  const auto text = [&](std::string_view name, std::string_view fallback) {
    return query.text(name).empty() ? fallback : query.text(name);
  };
  const auto format = parse_name<QrFormat>(kQrFormatNames, text("format", "png"));
  if (!format) return invalid("format", "format must be png or svg.");
  const Result<std::int64_t> size = query.integer("size", QrStyle{}.size, 32, 4096);
  if (!size) return size.error();
  const Result<std::int64_t> margin = query.integer("margin", QrStyle{}.margin, 0, 16);
  if (!margin) return margin.error();
  const std::optional<Color> color = parse_color(text("color", "000000"));
  if (!color) return invalid("color", "color must be six hex digits, such as 102a43.");
  const std::optional<Color> background = parse_color(text("background", "ffffff"));
  if (!background && query.text("background") != "transparent") {
    return invalid("background", "background must be six hex digits, such as ffffff, or transparent.");
  }
  const auto correction = parse_name<QrCorrection>(kQrCorrectionNames, text("error_correction", "M"));
  if (!correction) return invalid("error_correction", "error_correction must be L, M, Q or H.");
  return QrStyle{*format, static_cast<int>(*size), static_cast<int>(*margin), *color, background, *correction};
}

Result<http::Response> draw(const Services& services, const Call& call) {
  const Result<QrStyle> style = read_style(call.query);
  if (!style) return style.error();
  const Result<LinkName> name = named_link(services, call);
  const Result<Link> link = name ? services.finder.get(call.principal, *name) : name.error();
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
