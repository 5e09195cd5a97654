#include "accounts/totp.hpp"

#include <gtest/gtest.h>

namespace curto {
namespace {

constexpr std::string_view kSecret = "12345678901234567890";

// RFC 6238, appendix B, to six digits.
TEST(Totp, GivesTheStandardsCodes) {
  EXPECT_EQ(totp::code_at(kSecret, 59 / 30), "287082");
  EXPECT_EQ(totp::code_at(kSecret, 1111111109 / 30), "081804");
  EXPECT_EQ(totp::code_at(kSecret, 20000000000 / 30), "353130");
  EXPECT_EQ(totp::to_text(kSecret), "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ");
}

TEST(Totp, TakesANeighbouringStepButNoneThatWasUsed) {
  const Time now = from_millis(100 * 30'000);
  for (std::int64_t step = 97; step <= 103; ++step) {
    const bool near = step >= 99 && step <= 101;
    EXPECT_EQ(totp::match(kSecret, totp::code_at(kSecret, step), now, 0), near ? std::optional(step) : std::nullopt);
    EXPECT_EQ(totp::match(kSecret, totp::code_at(kSecret, step), now, step), std::nullopt);
  }
}

}  // namespace
}  // namespace curto
