// One run of a suite of plain cases.

#ifndef RR_DETAIL_CASE_RUN_H_
#define RR_DETAIL_CASE_RUN_H_

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "rr_detail/case.h"
#include "rr_detail/case_options.h"
#include "rr_detail/report_file.h"

#if defined(RR_DETAIL_POSIX) && !defined(RR_CASE_NO_FORK)
#define RR_DETAIL_FORKS
#include "rr_detail/case_fork.h"
#endif

namespace tracelock {
namespace detail {

#ifdef RR_DETAIL_FORKS
using DefaultRunner = ForkingRunner;
#else
using DefaultRunner = InProcessRunner;
#endif

class CaseRun {
 public:
  CaseRun(const Options& options, const std::string& suite, const std::vector<Case>& cases)
      : options_(options), suite_{suite, {}, {}}, cases_(cases), report_(options.report, options.stamps) {
    for (const Case& test : cases) names_.insert(test.name);
  }

  // Returns the exit status.
  int Main() {
    if (!options_.error.empty()) return Refuse(2, options_.error);
    if (options_.lists) return List();
    if (!options_.only.empty()) return RunOnly();
    std::vector<Case> own;
    std::size_t selected = 0;
    for (const Case& test : cases_) {
      if (options_.Selects(suite_.name, test) && selected++ % options_.shards == options_.shard) own.push_back(test);
    }
    if (selected == 0) return Refuse(1, cases_.empty() ? "there are no cases" : "TESTBRIDGE_TEST_ONLY selects no case");
    return RunAll<DefaultRunner>(own);
  }

 private:
  int Refuse(int status, const std::string& why) {
    report_.Refuse({suite_.name}, why);
    return status;
  }

  std::string FullName(const Case& test) const { return suite_.name + "::" + test.name; }

  int List() const {
    for (const Case& test : cases_) {
      std::printf("%s%s\n", FullName(test).c_str(), test.has_id ? (" [" + test.id + "]").c_str() : "");
    }
    return 0;
  }

  int RunOnly() {
    for (const Case& test : cases_) {
      if (test.name == options_.only || FullName(test) == options_.only) return RunAll<InProcessRunner>({test});
    }
    return Refuse(2, "there is no case `" + options_.only + "`; --rr_list names them");
  }

  // Why the case must not run, if so.
  std::string Fault(const Case& test) const {
    const char* const id_characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-";
    if (test.has_id && (test.id.empty() || test.id.find_first_not_of(id_characters) != test.id.npos)) {
      return "[RR-E104] `" + test.id + "` is not one id; use letters, digits, `_`, `.` and `-`";
    }
    if (names_.count(test.name) > 1) return "duplicate case name `" + test.name + "`; rename one of them";
    if (Trim(test.name).empty() || !test.body) return "a case needs a name and a function";
    return "";
  }

  template <typename Runner>
  int RunAll(const std::vector<Case>& cases) {
    if (!report_.Begin({suite_.name})) return 2;
    const Runner runner{};
    for (const Case& test : cases) suite_.results.push_back(RunOne(runner, test));
    Totals totals;
    totals.Add(suite_);
    const std::size_t failed = totals.Count(Status::kFailed) + totals.Count(Status::kError);
    std::printf("%s: %zu passed, %zu failed, %zu skipped\n", suite_.name.c_str(), totals.Count(Status::kPassed), failed,
                totals.Count(Status::kSkipped));
    FlushOutput();
    return !report_.Commit({suite_}) ? 2 : failed > 0 ? 1 : 0;
  }

  template <typename Runner>
  Result RunOne(const Runner& runner, const Case& test) {
    Result result(suite_.name, test.name, {Status::kError, Fault(test)});
    if (test.line > 0) result.attributes = {{"file", test.file}, {"line", std::to_string(test.line)}};
    // An ill-formed id is recorded too, so that the error reaches the requirement that was meant.
    if (!test.id.empty()) result.properties = {{"requirement", test.id}};
    if (result.outcome.message.empty()) {
      report_.Running(result);
      std::printf("RUN   %s\n", FullName(test).c_str());
      FlushOutput();
      const auto start = std::chrono::steady_clock::now();
      result.outcome = runner.Run(test);
      const auto elapsed = std::chrono::steady_clock::now() - start;
      result.milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
    }
    report_.Finished(result);
    const char* const words[] = {"PASS ", "SKIP ", "FAIL ", "ERROR"};
    const std::string& message = result.outcome.message;
    std::printf("%s %s%s%s\n", words[static_cast<int>(result.outcome.status)], FullName(test).c_str(),
                message.empty() ? "" : ": ", message.c_str());
    return result;
  }

  const Options& options_;
  Suite suite_;
  const std::vector<Case>& cases_;
  std::multiset<std::string> names_;
  ReportFile report_;
};

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_CASE_RUN_H_
