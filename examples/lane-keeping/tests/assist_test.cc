#include "src/assist.h"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>

namespace lane {
namespace {

// These tests say what they do in properties.

TEST(Torque, DeadBand) {
  RecordProperty("lobster-tracing", "Assist.Torque");
  RecordProperty("given", "an offset of 0.25 m to either side");
  RecordProperty("then", "no torque is requested");
  EXPECT_EQ(Assist{}.Step(0.25, 0.0), 0.0);
  EXPECT_EQ(Assist{}.Step(-0.25, 0.0), 0.0);
}

TEST(Torque, TowardsCentre) {
  RecordProperty("lobster-tracing", "Assist.Torque");
  RecordProperty("given", "a driver who does not steer");
  RecordProperty("when", "the vehicle drifts 0.75 m to either side");
  RecordProperty("then", "2 Nm are requested towards the centre");
  EXPECT_DOUBLE_EQ(Assist{}.Step(0.75, 0.0), -2.0);
  EXPECT_DOUBLE_EQ(Assist{}.Step(-0.75, 0.0), 2.0);
}

// These say it in their names.

TEST(Torque, GivenLargeOffset_ExpectLimit) {
  RecordProperty("lobster-tracing", "Assist.TorqueLimit");
  EXPECT_DOUBLE_EQ(Assist{}.Step(1.5, 0.0), -3.0);
  EXPECT_DOUBLE_EQ(Assist{}.Step(-1.5, 0.0), 3.0);
}

TEST(Camera, GivenCorrection_WhenLaneIsLost_ExpectNoTorque) {
  RecordProperty("lobster-tracing", "Assist.LaneLost");
  Assist assist;
  ASSERT_NE(assist.Step(0.75, 0.0), 0.0);
  EXPECT_EQ(assist.Step(std::nullopt, 0.0), 0.0);
}

TEST(Camera, GivenOffsetIsNotANumber_ExpectNoTorque) {
  RecordProperty("lobster-tracing", "Assist.LaneLost");
  EXPECT_EQ(Assist{}.Step(std::nan(""), 0.0), 0.0);
}

// This one has several steps, so it names a specification. Its pass counts for version 2 of the requirement only.

TEST(Driver, TakesOverAndHandsBack) {
  RecordProperty("lobster-tracing", "Assist.Override@2");
  RecordProperty("test-spec", "//specs:override");
  Assist assist;
  ASSERT_NE(assist.Step(0.75, 1.9), 0.0);
  EXPECT_EQ(assist.Step(0.75, 2.0), 0.0);

  EXPECT_EQ(assist.Step(0.75, 0.0), 0.0);

  assist.Step(0.25, 0.0);
  EXPECT_DOUBLE_EQ(assist.Step(0.75, 0.0), -2.0);
}

}  // namespace
}  // namespace lane
