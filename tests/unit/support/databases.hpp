#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <ostream>
#include <string>

#include "store/database.hpp"
#include "support/temp_folder.hpp"

namespace curto {
void PrintTo(Dialect dialect, std::ostream* out);  // NOLINT(readability-identifier-naming): GoogleTest's name
}

namespace curto::testing {

// Empty where the variable is unset. tests/e2e/support/servers/with-servers sets those named TEST_..._URL.
std::string environment(const char* name);

// An empty database that lasts as long as this object. On PostgreSQL it is a schema, which is much quicker to make.
class ScratchDatabase {
 public:
  // Whether there is a server for it.
  static bool is_possible(Dialect dialect);

  explicit ScratchDatabase(Dialect dialect);
  ~ScratchDatabase();

  // Each call gives a handle of its own, as another node would have.
  [[nodiscard]] std::unique_ptr<Database> open() const;
  // For PostgreSQL. It ends in a query, so more can be added with &.
  [[nodiscard]] std::string url() const;

 private:
  Dialect dialect_;
  TempFolder folder_;
  std::string schema_;
};

// Runs each TEST_P on SQLite and on PostgreSQL, in an empty database. Derive from it, and name the suite in
// INSTANTIATE_ON_EACH_DATABASE. A SetUp of your own calls this one first, and returns if IsSkipped().
class DatabaseTest : public ::testing::TestWithParam<Dialect> {
 protected:
  void SetUp() override;

  [[nodiscard]] Database& database() const { return *database_; }
  [[nodiscard]] std::unique_ptr<Database> open_again() const { return scratch_->open(); }

 private:
  std::unique_ptr<ScratchDatabase> scratch_;
  std::unique_ptr<Database> database_;
};

}  // namespace curto::testing

#define INSTANTIATE_ON_EACH_DATABASE(suite)                                                                \
  INSTANTIATE_TEST_SUITE_P(On, suite, ::testing::Values(curto::Dialect::sqlite, curto::Dialect::postgres), \
                           ::testing::PrintToStringParamName())
