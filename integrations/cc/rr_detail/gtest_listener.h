// Writes googletest's XML report in place of its own writer, which loses failures.

#ifndef RR_DETAIL_GTEST_LISTENER_H_
#define RR_DETAIL_GTEST_LISTENER_H_

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rr_detail/gtest_convert.h"
#include "rr_detail/junit.h"
#include "rr_detail/report_file.h"
#include "rr_detail/stamps.h"

namespace tracelock {
namespace detail {

// googletest sends no event while it lists tests, nor in the child of a death test, so neither touches the report.
class GtestListener : public ::testing::EmptyTestEventListener {
 public:
  // One for the program, however many files include the header. googletest owns it.
  static GtestListener* Installed() {
    static GtestListener* const listener = [] {
      auto* created = new GtestListener;
      ::testing::UnitTest::GetInstance()->listeners().Append(created);
      return created;
    }();
    return listener;
  }

  // Puts the test and its tags so far in the report, in case it crashes.
  void ShowRunning(const ::testing::TestInfo& test) const {
    if (!report_) return;
    Result result = NotRun(test);
    result.properties = PropertiesOf(*test.result());
    report_->Running(result);
  }

 private:
  void OnTestProgramStart(const ::testing::UnitTest& unit) override {
    ::testing::TestEventListeners& listeners = ::testing::UnitTest::GetInstance()->listeners();
    // A program that has removed googletest's writer has one of its own.
    if (!report_ && listeners.default_xml_generator()) path_ = XmlOutputPath(unit);
    if (path_.empty()) return;
    delete listeners.Release(listeners.default_xml_generator());

    std::vector<std::string> names;
    for (const ::testing::TestSuite* suite : ReportedSuites(unit)) names.push_back(suite->name());
    if (names.empty()) names.push_back(ProgramName());
    std::string error;
    report_.reset(new ReportFile(path_, BuildStamps(&error)));
    if (!error.empty()) report_->Refuse(names, error);
    if (!error.empty() || !report_->Begin(names)) std::exit(2);
  }

  void OnTestIterationStart(const ::testing::UnitTest&, int iteration) override { round_ = iteration + 1; }

  void OnTestStart(const ::testing::TestInfo& test) override { ShowRunning(test); }

  // Of the rounds of --gtest_repeat, the first of the worst stays.
  void OnTestEnd(const ::testing::TestInfo& test) override {
    if (!report_) return;
    const bool is_first = results_.count(&test) == 0;
    Result& kept = results_.emplace(&test, NotRun(test)).first->second;
    Pairs properties = PropertiesOf(*test.result());
    const Outcome outcome = OutcomeOf(*test.result());
    const bool replaces = is_first || outcome.status > kept.outcome.status;
    if (replaces) {
      kept.outcome = outcome;
      if (!is_first) kept.outcome.message += " (in round " + std::to_string(round_) + ")";
      kept.milliseconds = test.result()->elapsed_time() < 0 ? 0 : test.result()->elapsed_time();
      kept.properties.swap(properties);
    }
    // A round that failed early may not have reached its tag.
    AddMissing(&kept.properties, properties);
    if (replaces) report_->Finished(kept);
  }

  void OnTestSuiteEnd(const ::testing::TestSuite& suite) override {
    const ::testing::TestResult& own = suite.ad_hoc_test_result();
    if (own.Failed()) suite_failures_.emplace(&suite, OutcomeOf(own).message);
  }

  void OnTestProgramEnd(const ::testing::UnitTest& unit) override {
    if (!report_) return;
    std::vector<Suite> suites;
    for (const ::testing::TestSuite* suite : ReportedSuites(unit)) suites.push_back(Collect(unit, *suite));
    if (unit.ad_hoc_test_result().Failed()) {
      TaintAll(&suites, "<environment>", OutcomeOf(unit.ad_hoc_test_result()).message);
    }
    // The sanitizer's own check comes at exit, when the report is already green.
    if (HasLeaks()) TaintAll(&suites, "<leak>", "LeakSanitizer found a leak");
    if (!report_->Commit(suites, AttributesOf(unit.ad_hoc_test_result()))) std::exit(2);
  }

  static std::vector<const ::testing::TestSuite*> ReportedSuites(const ::testing::UnitTest& unit) {
    std::vector<const ::testing::TestSuite*> suites;
    for (int i = 0; i < unit.total_test_suite_count(); ++i) {
      if (unit.GetTestSuite(i)->reportable_test_count() > 0) suites.push_back(unit.GetTestSuite(i));
    }
    return suites;
  }

  static void TaintAll(std::vector<Suite>* suites, const std::string& name, const std::string& message) {
    if (suites->empty()) suites->push_back({ProgramName(), {}, {}});
    for (Suite& suite : *suites) suite.results.push_back(RunError(suite.name, name, message));
  }

  Suite Collect(const ::testing::UnitTest& unit, const ::testing::TestSuite& source) const {
    Suite suite{source.name(), AttributesOf(source.ad_hoc_test_result()), {}};
    // These win over TRACELOCK_BUILD, as a test's own do.
    Pairs stamps = StampsOf(source.ad_hoc_test_result());
    AddMissing(&stamps, StampsOf(unit.ad_hoc_test_result()));
    for (int i = 0; i < source.total_test_count(); ++i) {
      const ::testing::TestInfo* test = source.GetTestInfo(i);
      if (!test->is_reportable()) continue;
      suite.results.push_back(results_.count(test) ? results_.at(test) : NotRun(*test));
      AddMissing(&suite.results.back().properties, stamps);
    }
    const auto failure = suite_failures_.find(&source);
    if (failure != suite_failures_.end()) suite.results.push_back(RunError(suite.name, "<suite>", failure->second));
    return suite;
  }

  std::string path_;
  // Null unless XML was asked for.
  std::unique_ptr<ReportFile> report_;
  int round_ = 0;
  std::map<const ::testing::TestInfo*, Result> results_;
  std::map<const ::testing::TestSuite*, std::string> suite_failures_;
};

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_GTEST_LISTENER_H_
