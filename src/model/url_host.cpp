#include "model/url_host.hpp"

#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

#include "base/text.hpp"
#include "model/byte_set.hpp"
#include "model/unicode.hpp"

namespace curto {
namespace {

// Normalising and Punycode both take quadratic time.
constexpr std::size_t kMaxInternationalBytes = 2048;
constexpr ByteSet kNameBytes = ByteSet::visible_ascii().without("#%/:<>?@[\\]^|");
constexpr std::uint64_t kIpv4Count = std::uint64_t{1} << 32U;

// UTS 46 ToASCII, without the checks of hyphens and lengths that the URL Standard turns off.
std::optional<std::string> to_punycode(std::string_view name) {
  constexpr std::uint32_t kIgnored = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                     UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                     UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  static const std::unique_ptr<const icu::IDNA> idna(icu_call([](UErrorCode& status) {
    return icu::IDNA::createUTS46Instance(UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII,
                                          status);
  }));
  std::string ascii;
  icu::StringByteSink<std::string> sink(&ascii);
  icu::IDNAInfo info;
  UErrorCode status = U_ZERO_ERROR;
  idna->nameToASCII_UTF8(name, sink, info, status);
  if (status > U_ZERO_ERROR || (info.getErrors() & ~kIgnored) != 0 || ascii.empty()) return std::nullopt;
  return ascii;
}

// Decimal, octal or hexadecimal. A number past 32 bits reads as 2^32.
std::optional<std::uint64_t> parse_ipv4_number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  int base = text.front() == '0' ? 8 : 10;
  if (text.starts_with("0x")) {
    base = 16;
    text.remove_prefix(2);
  }
  std::uint32_t value = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, base);
  if (stop != end) return std::nullopt;
  return error == std::errc::result_out_of_range ? kIpv4Count : value;
}

bool ends_in_number(std::string_view name) {
  const std::string_view last = name.substr(name.rfind('.') + 1);
  return !last.empty() && (std::ranges::all_of(last, is_digit) || parse_ipv4_number(last));
}

// One to four numbers, of which the last fills the bytes that are left.
std::optional<IpAddress> parse_ipv4(std::string_view name) {
  std::uint64_t address = 0;
  for (std::uint64_t room = kIpv4Count; room > 1; room /= 256) {
    const auto number = parse_ipv4_number(take_until(name, '.'));
    if (!number || *number >= (name.empty() ? room : 256)) break;
    if (name.empty()) return IpAddress::from_v4(static_cast<std::uint32_t>(address + *number));
    address += *number * (room / 256);
  }
  return std::nullopt;
}

// Unlike inet_ntop, the URL Standard never ends an IPv6 address in dotted decimal.
std::string serialise_ipv6(const IpAddress& address) {
  std::array<unsigned, 8> pieces{};
  std::size_t gap_begin = pieces.size();
  std::size_t gap_size = 1;
  for (std::size_t i = 0, zeros = 0; i < pieces.size(); ++i) {
    pieces[i] = (address.bytes[2 * i] * 256U) + address.bytes[(2 * i) + 1];
    zeros = pieces[i] == 0 ? zeros + 1 : 0;
    if (zeros > gap_size) {
      gap_size = zeros;
      gap_begin = i + 1 - zeros;
    }
  }
  std::string text = "[";
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i == gap_begin) {
      text += i == 0 ? "::" : ":";
      i += gap_size - 1;
      continue;
    }
    std::array<char, 4> hex{};
    text.append(hex.data(), std::to_chars(hex.begin(), hex.end(), pieces[i], 16).ptr);
    if (i + 1 < pieces.size()) text += ':';
  }
  return text + ']';
}

Result<UrlHost> parse_bracketed(std::string_view text) {
  const bool plausible = text.ends_with(']') && text.find(':') != std::string_view::npos;
  const auto address = plausible ? IpAddress::parse(text.substr(1, text.size() - 2)) : std::nullopt;
  if (!address) return invalid({}, "The URL's host is not a valid IPv6 address.");
  return UrlHost{.text = serialise_ipv6(*address), .address = address};
}

}  // namespace

Result<UrlHost> parse_url_host(std::string_view text) {
  if (text.empty()) return invalid({}, "The URL has no host.");
  if (text.front() == '[') return parse_bracketed(text);

  std::string name = text.find('%') == std::string_view::npos ? std::string(text) : percent_decode(text);
  if (is_ascii(name)) {
    for (char& c : name) c = to_lower(c);
  } else {
    auto ascii = name.size() <= kMaxInternationalBytes ? to_punycode(name) : std::nullopt;
    if (!ascii) return invalid({}, "The URL's host is not a valid international domain name.");
    name = std::move(*ascii);
  }
  if (!kNameBytes.has_all(name)) return invalid({}, "The URL's host holds a character that no host name may have.");

  const std::string_view undotted = std::string_view(name).substr(0, name.size() - (name.ends_with('.') ? 1 : 0));
  if (!ends_in_number(undotted)) return UrlHost{.text = std::move(name)};
  const auto address = parse_ipv4(undotted);
  if (!address) return invalid({}, "The URL's host ends in a number, but is not a valid IPv4 address.");
  return UrlHost{.text = address->to_string(), .address = address};
}

}  // namespace curto
