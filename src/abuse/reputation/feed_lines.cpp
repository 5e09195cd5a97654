#include "abuse/reputation/feed_lines.hpp"

#include <unicode/ucnv.h>

#include <array>
#include <memory>
#include <utility>

#include "model/byte_set.hpp"
#include "model/unicode.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxLineBytes = 64 * std::size_t{1024};
constexpr ByteSet kLineEnds("\r\n");

class Lines {
 public:
  explicit Lines(FunctionRef<Status(std::string_view)> on_line) : on_line_(on_line) {}

  Status add(std::string_view bytes) {
    if (!std::exchange(has_begun_, true)) {
      if (bytes.starts_with("BZh") || bytes.starts_with("PK\3\4")) {
        return invalid({}, "It is a bzip2 or zip file. Use the plain or the gzip form.");
      }
      open_decoder(bytes);
    }
    return from_.isValid() != 0 ? decode(bytes) : split(bytes);
  }

  Status finish() { return line_.empty() ? Status{} : end_line(); }

 private:
  void open_decoder(std::string_view& bytes) {
    UErrorCode status = U_ZERO_ERROR;
    std::int32_t mark = 0;
    const std::string_view start = bytes.substr(0, 4);
    const char* const name = ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), &mark, &status);
    if (name == nullptr) return;
    from_.adoptInstead(ucnv_open(name, &status));
    to_.adoptInstead(icu_call([](UErrorCode& opened) { return ucnv_open("UTF-8", &opened); }));
    bytes.remove_prefix(static_cast<std::size_t>(mark));
  }

  Status decode(std::string_view bytes) {
    std::array<char, 8192> text{};
    const char* raw = bytes.data();
    for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
      status = U_ZERO_ERROR;
      char* end = text.data();
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &end, text.data() + text.size(), &raw,
                     std::to_address(bytes.end()), pivot_.data(), &pivot_read_, &pivot_written_,
                     pivot_.data() + pivot_.size(), 0, 0, &status);
      if (Status done = split({text.data(), end}); !done) return done;
    }
    return {};
  }

  Status split(std::string_view text) {
    while (!text.empty()) {
      if (std::exchange(after_return_, false) && text.front() == '\n') text.remove_prefix(1);
      const std::string_view part = kLineEnds.before_first(text);
      line_ += part.substr(0, kMaxLineBytes + 1 - line_.size());
      if (part.size() == text.size()) break;
      after_return_ = text[part.size()] == '\r';
      text.remove_prefix(part.size() + 1);
      if (Status done = end_line(); !done) return done;
    }
    return {};
  }

  Status end_line() {
    if (line_.size() > kMaxLineBytes) line_.assign(1, '\0');
    Status done = on_line_(line_);
    line_.clear();
    return done;
  }

  FunctionRef<Status(std::string_view)> on_line_;
  bool has_begun_ = false;
  std::string line_;
  bool after_return_ = false;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

}  // namespace

Status read_lines(NextPiece next, FunctionRef<Status(std::string_view)> on_line) {
  Lines lines(on_line);
  const Status status = read_unpacked(next, [&lines](std::string_view piece) { return lines.add(piece); });
  return status ? lines.finish() : status;
}

}  // namespace curto
