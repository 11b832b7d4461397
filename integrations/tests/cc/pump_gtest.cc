#include <stdexcept>

#include "fault.h"
#include "rr_gtest.h"

class Bench : public testing::Environment {
  void SetUp() override {
    if (Fault("environment-skip")) GTEST_SKIP();
    ASSERT_FALSE(Fault("environment-set-up"));
#ifdef __cpp_exceptions
    if (Fault("environment-throw")) throw std::runtime_error("no bench");
#endif
  }
  void TearDown() override { EXPECT_FALSE(Fault("environment-tear-down")); }
};

class Pump : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    ASSERT_FALSE(Fault("suite-set-up"));
    if (!Fault("outside")) return;
    RR_VERIFIES("REQ-9");
    RR_LEVEL("hil");
    RR_ARTIFACT("commit", "suite's");
    RecordProperty("1 odd <key>", "kept");
  }
  static void TearDownTestSuite() {
    static int round = 0;
    EXPECT_FALSE(Fault("suite-tear-down") && ++round == 1);
  }
  void SetUp() override {
    static int calls = 0;
    ASSERT_FALSE(Fault("set-up") || (Fault("first-set-up") && ++calls == 1));
  }
};

TEST_F(Pump, Starts) {
  RR_VERIFIES("REQ-1");
  RR_LEVEL("sil");
  RR_ARTIFACT("board", Fault("empty-artifact") ? "" : "rev-b");
}

TEST_F(Pump, Stops) {
  RR_VERIFIES("REQ-2");
  static int round = 0;
  EXPECT_FALSE(Fault("second-round") && ++round == 2);
  EXPECT_FALSE(Fault("fail")) << kAwkwardText;
  if (Fault("skip")) GTEST_SKIP() << "no pump";
  if (Fault("two-ids")) {
    RR_VERIFIES("", "REQ-2");
    rules_requirements::Verifies({"REQ-7", "REQ-8"});
  }
  RR_MEASUREMENT("latency", Fault("slow") ? "6 ms < 5 ms" : "4.2 ms < 5 ms");
  Misbehave();
}

TEST_F(Pump, Untagged) {}

TEST_F(Pump, DISABLED_Primes) { RR_VERIFIES("REQ-6"); }

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (!GTEST_FLAG_GET(list_tests)) StartProgram();
  testing::AddGlobalTestEnvironment(new Bench);
  return RUN_ALL_TESTS();
}
