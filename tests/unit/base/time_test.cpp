#include "base/time.hpp"

#include <gmock/gmock.h>

namespace curto {
namespace {

using ::testing::HasSubstr;

std::string reread(std::string_view text) {
  const Result<Time> time = parse_time(text, "expires_at");
  return time ? format_time(*time) : time.error().message;
}

TEST(Time, ReadsBackAsTheSameInstantInUtc) {
  EXPECT_EQ(reread("2040-06-01T12:00:00+03:00"), "2040-06-01T09:00:00Z");
  EXPECT_EQ(reread("2040-06-01t00:15:00-05:45"), "2040-06-01T06:00:00Z");
  EXPECT_EQ(reread("2040-06-01 12:00:00.5z"), "2040-06-01T12:00:00.500Z");
  EXPECT_EQ(reread("2040-06-01T12:00:00.123456789Z"), "2040-06-01T12:00:00.123Z");
  EXPECT_EQ(reread("9999-12-31T23:59:59Z"), "9999-12-31T23:59:59Z");
  EXPECT_EQ(reread("1969-12-31T23:59:59.250Z"), "1969-12-31T23:59:59.250Z");
}

TEST(Time, AsksForAnOffset) { EXPECT_THAT(reread("2040-06-01T12:00:00"), HasSubstr("offset")); }

TEST(Time, RefusesDatesThatDoNotExist) {
  for (const char* text : {"2041-02-29T00:00:00Z", "2040-13-01T00:00:00Z", "2040-06-01T24:00:00Z",
                           "2040-06-01T12:00:00+25:00", "9999-12-31T23:59:59-01:00"}) {
    EXPECT_THAT(reread(text), HasSubstr("exists")) << text;
  }
}

TEST(Time, RefusesOtherShapes) {
  for (const char* text : {"", "2040-06-01", "tomorrow", "infinite-future", " 2040-06-01T12:00:00Z", "1700000000"}) {
    EXPECT_THAT(reread(text), HasSubstr("RFC 3339")) << text;
  }
}

}  // namespace
}  // namespace curto
