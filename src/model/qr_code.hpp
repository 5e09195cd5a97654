#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace curto {

enum class QrFormat : std::uint8_t { png, svg };
constexpr std::array<std::string_view, 2> kQrFormatNames{"png", "svg"};

enum class QrCorrection : std::uint8_t { low, medium, quartile, high };
constexpr std::array<std::string_view, 4> kQrCorrectionNames{"L", "M", "Q", "H"};

// 0xRRGGBB.
using Color = std::uint32_t;
// Six hex digits, with or without a # before them.
std::optional<Color> parse_color(std::string_view text);

struct QrStyle {
  QrFormat format = QrFormat::png;
  // The width and the height, in pixels.
  int size = 512;
  // The least blank border, in modules. A PNG's modules are whole pixels, and what is left over widens the border.
  int margin = 4;
  Color color = 0x000000;
  // None is transparent.
  std::optional<Color> background = 0xFFFFFF;
  QrCorrection correction = QrCorrection::medium;
};

// The picture's bytes. Refuses a text that is too long for the correction, and a PNG too small for its modules.
Result<std::string> draw_qr_code(std::string_view text, const QrStyle& style = {});

}  // namespace curto
