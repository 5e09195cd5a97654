#include "model/qr_code.hpp"

#include <fmt/core.h>
#include <png.h>
#include <qrencode.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "base/text.hpp"

namespace curto {
namespace {

bool is_dark(const QRcode& code, int x, int y) { return (code.data[(y * code.width) + x] & 1U) != 0; }

std::string draw_svg(const QRcode& code, const QrStyle& style) {
  const int side = code.width + (2 * style.margin);
  std::string svg =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}" viewBox="0 0 {1} {1}" )"
                  R"(shape-rendering="crispEdges">)",
                  style.size, side);
  if (style.background) svg += fmt::format(R"(<path fill="#{0:06x}" d="M0 0h{1}v{1}H0z"/>)", *style.background, side);
  svg += fmt::format(R"(<path fill="#{:06x}" d=")", style.color);
  for (int y = 0; y < code.width; ++y) {
    for (int x = 0; x < code.width; ++x) {
      const int start = x;
      while (x < code.width && is_dark(code, x, y)) ++x;
      if (x > start) svg += fmt::format("M{0} {1}h{2}v1h-{2}z", start + style.margin, y + style.margin, x - start);
    }
  }
  return svg + R"("/></svg>)";
}

std::array<png_byte, 4> rgba(Color color, png_byte alpha) {
  return {static_cast<png_byte>(color >> 16U), static_cast<png_byte>(color >> 8U), static_cast<png_byte>(color), alpha};
}

Result<std::string> draw_png(const QRcode& code, const QrStyle& style) {
  const int side = code.width + (2 * style.margin);
  if (style.size < side) return invalid("size", fmt::format("size must be at least {} for this link.", side));
  const std::ptrdiff_t size = style.size;
  const std::ptrdiff_t scale = size / side;
  const std::ptrdiff_t border = (size - (scale * code.width)) / 2;
  std::vector<png_byte> pixels(static_cast<std::size_t>(size * size));
  for (int y = 0; y < code.width; ++y) {
    const auto row = pixels.begin() + ((border + (y * scale)) * size);
    for (int x = 0; x < code.width; ++x) std::fill_n(row + border + (x * scale), scale, is_dark(code, x, y));
    for (std::ptrdiff_t copy = 1; copy < scale; ++copy) std::copy_n(row, size, row + (copy * size));
  }

  const std::array palette{rgba(style.background.value_or(0xFFFFFF), style.background ? 255 : 0),
                           rgba(style.color, 255)};
  const auto pixels_across = static_cast<png_uint_32>(size);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = pixels_across,
                  .height = pixels_across,
                  .format = PNG_FORMAT_RGBA_COLORMAP,
                  .colormap_entries = palette.size()};
  // Two colours take one bit a pixel, so this is room for a picture that does not compress at all.
  png_alloc_size_t length = (pixels.size() / 4) + 4096;
  std::string png(length, '\0');
  if (png_image_write_to_memory(&image, png.data(), &length, 0, pixels.data(), 0, palette.data()) == 0) {
    return Error{.kind = ErrorKind::internal, .message = "The picture could not be written.", .cause = image.message};
  }
  png.resize(length);
  return png;
}

}  // namespace

std::optional<Color> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  return text.size() == 6 ? parse_integer<Color>(text, 16) : std::nullopt;
}

Result<std::string> draw_qr_code(std::string_view text, const QrStyle& style) {
  if (style.background == style.color) return invalid("color", "color and background must differ.");
  const std::unique_ptr<QRcode, decltype(&QRcode_free)> code(
      QRcode_encodeString(std::string(text).c_str(), 0, static_cast<QRecLevel>(style.correction), QR_MODE_8, 1),
      QRcode_free);
  if (!code) return invalid("error_correction", "The short URL is too long for a QR code with this error_correction.");
  return style.format == QrFormat::svg ? draw_svg(*code, style) : draw_png(*code, style);
}

}  // namespace curto
