#include "heater.h"

#include <cmath>

#include "rr_gtest.h"

TEST(Heater, SwitchesAtTheEdgesOfItsBand) {
  RR_VERIFIES("REQ-1");
  Heater heater;
  EXPECT_FALSE(heater.Step(35.8, 36.0));
  EXPECT_TRUE(heater.Step(35.6, 36.0));
  EXPECT_TRUE(heater.Step(36.2, 36.0));
  EXPECT_FALSE(heater.Step(36.4, 36.0));
}

TEST(Heater, StaysOffUntilItIsReset) {
  RR_VERIFIES("REQ-2");
  Heater heater;
  EXPECT_FALSE(heater.Step(38.0, 39.0));
  EXPECT_FALSE(heater.Step(30.0, 36.0));
  heater.Reset();
  EXPECT_TRUE(heater.Step(30.0, 36.0));
}

TEST(Heater, TripsOnAReadingThatIsNoNumber) {
  RR_VERIFIES("REQ-2");
  Heater heater;
  heater.Step(NAN, 36.0);
  EXPECT_FALSE(heater.Step(30.0, 36.0));
}
