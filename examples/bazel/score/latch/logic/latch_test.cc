#include "latch/logic/latch.h"

#include <gtest/gtest.h>

TEST(Latch, Threshold) {
  RecordProperty("lobster-tracing", "Latch.Lock");
  RecordProperty("given", "a released latch");
  RecordProperty("when", "the speed reaches 10 km/h");
  RecordProperty("then", "it locks");
  Latch latch;
  latch.OnSpeed(10);
  EXPECT_TRUE(latch.IsLocked());
}

TEST(Latch, GivenWalkingPace_ExpectReleased) {
  RecordProperty("lobster-tracing", "Latch.Lock");
  Latch latch;
  latch.OnSpeed(9);
  EXPECT_FALSE(latch.IsLocked());
}

TEST(Latch, Drive) {
  RecordProperty("lobster-tracing", "Latch.Lock");
  RecordProperty("test-spec", "//latch/specs:drive");
  Latch latch;
  latch.OnSpeed(50);
  latch.OnSpeed(1);
  EXPECT_TRUE(latch.IsLocked());
  latch.OnSpeed(0);
  EXPECT_FALSE(latch.IsLocked());
}

TEST(Latch, Crash) {
  RecordProperty("lobster-tracing", "Latch.Release");
  RecordProperty("test-spec", "@vehicle//specs:crash");
  Latch latch;
  latch.OnSpeed(50);
  ASSERT_TRUE(latch.IsLocked());
  latch.OnCrash();
  EXPECT_FALSE(latch.IsLocked());
  latch.OnSpeed(30);
  EXPECT_FALSE(latch.IsLocked());
}
