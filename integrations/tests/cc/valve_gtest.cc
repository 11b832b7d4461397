// A second translation unit of the program in pump_gtest.cc.

#include <cstdlib>

#include "rr_gtest.h"

TEST(ValveDeathTest, Aborts) {
  RR_VERIFIES("REQ-3");
  EXPECT_DEATH(std::abort(), "");
  EXPECT_EXIT(std::exit(0), testing::ExitedWithCode(0), "");
}

class Rate : public testing::TestWithParam<int> {};

TEST_P(Rate, IsPositive) {
  RR_VERIFIES("REQ-4");
  EXPECT_GT(GetParam(), 0);
}

INSTANTIATE_TEST_SUITE_P(Adult, Rate, testing::Values(1, 2));
