// Tags googletest tests with requirements, and makes the XML report show every failure.
//
//   TEST(Pump, Starts) {
//     RR_VERIFIES("REQ-1");
//     EXPECT_TRUE(Start());
//   }

#ifndef RR_GTEST_H_
#define RR_GTEST_H_

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <mutex>
#include <string>
#include <vector>

#include "rr_detail/gtest_listener.h"

// The requirement that the running test verifies.
#define RR_VERIFIES(...) ::tracelock::Verifies({__VA_ARGS__})
// The verification level that it provides, such as "sil".
#define RR_LEVEL(level) ::tracelock::Level(level)
// Part of the identity of the build that it tests.
#define RR_ARTIFACT(key, value) ::tracelock::Artifact(key, value)
// What it measured, with any limit: RR_MEASUREMENT("latency", "4.2 ms < 5 ms").
#define RR_MEASUREMENT(name, value) ::tracelock::Measurement(name, value)

namespace tracelock {
namespace detail {

// Including the header is enough, so that untagged tests are stamped too.
static const GtestListener* const kGtestListener = GtestListener::Installed();

// Where RecordProperty writes.
inline const ::testing::TestResult& CurrentResult(const ::testing::UnitTest& unit) {
  if (unit.current_test_info()) return *unit.current_test_info()->result();
  return unit.current_test_suite() ? unit.current_test_suite()->ad_hoc_test_result() : unit.ad_hoc_test_result();
}

inline std::vector<std::string> SplitIds(const std::string& text) { return Split(text, std::string(",") + kSpaces); }

}  // namespace detail

// Ids add up over the calls of one test.
inline void Verifies(const std::vector<std::string>& declared) {
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  const ::testing::UnitTest& unit = *::testing::UnitTest::GetInstance();
  std::vector<std::string> ids;
  for (const auto& property : detail::PropertiesOf(detail::CurrentResult(unit))) {
    if (property.first == "requirement") ids = detail::SplitIds(property.second);
  }
  const std::size_t before = ids.size();
  for (const std::string& text : declared) {
    for (const std::string& id : detail::SplitIds(text)) {
      if (std::find(ids.begin(), ids.end(), id) == ids.end()) ids.push_back(id);
    }
  }
  if (ids.size() == before) return;

  std::string list;
  for (const std::string& id : ids) list += (list.empty() ? "" : ",") + id;
  ::testing::Test::RecordProperty("requirement", list);
  const ::testing::TestInfo* test = unit.current_test_info();
  if (!test) return;
  detail::GtestListener::Installed()->ShowRunning(*test);
  if (before < 2 && ids.size() >= 2) {
    std::fprintf(stderr, "%s:%d: warning: [RR-E101] %s.%s verifies several requirements (%s); give each its own test\n",
                 test->file(), test->line(), test->test_suite_name(), test->name(), list.c_str());
  }
}

inline void Level(const std::string& level) { ::testing::Test::RecordProperty("level", level); }

inline void Artifact(const std::string& key, const std::string& value) {
  if (detail::Trim(key).empty() || detail::Trim(value).empty()) {
    ADD_FAILURE() << "RR_ARTIFACT(\"" << key << "\", \"" << value << "\") needs a key and a value";
    return;
  }
  ::testing::Test::RecordProperty("artifact." + key, value);
}

inline void Measurement(const std::string& name, const std::string& value) {
  ::testing::Test::RecordProperty("measurement." + name, value);
}

}  // namespace tracelock

namespace rules_requirements = tracelock;

#endif  // RR_GTEST_H_
