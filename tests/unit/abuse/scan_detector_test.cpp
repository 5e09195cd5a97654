#include "abuse/limits/scan_detector.hpp"

#include <gtest/gtest.h>

#include "support/fake_clock.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

constexpr int kNeverBlocked = 5000;

// From a client that is seen to visit nothing else.
int guesses_until_blocked(Duration pause, bool is_behind_cdn) {
  ScanDetector scans(120, 10min, is_behind_cdn);
  testing::FakeClock clock;
  for (int guesses = 1; guesses < kNeverBlocked; ++guesses, clock.advance(pause)) {
    if (scans.count_guess(1, std::to_string(guesses), clock.now())) return guesses;
  }
  return kNeverBlocked;
}

TEST(ScanDetector, BehindACdnACrowdsMistakesNeedNoVisitsToMakeUpForThem) {
  EXPECT_LT(guesses_until_blocked(5s, false), 200);
  EXPECT_EQ(guesses_until_blocked(5s, true), kNeverBlocked);
  EXPECT_LT(guesses_until_blocked(100ms, true), 200);
}

}  // namespace
}  // namespace curto
