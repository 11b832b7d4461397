// A plain test case, and running it in this process.

#ifndef RR_DETAIL_CASE_H_
#define RR_DETAIL_CASE_H_

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "rr_detail/junit.h"
#include "rr_detail/system.h"

#ifdef RR_CASE_COVERAGE_HOOKS
// Not weak: a weak reference would not draw them out of the static libgcov.
extern "C" void __gcov_dump();
extern "C" void __gcov_reset();
#endif

namespace tracelock {

struct Case {
  // `body` returns nothing, so that a function that reports failure by its result cannot be taken for a pass.
  Case(const std::string& case_name, void (*case_body)(), const char* requirement = nullptr)
      : name(case_name), body(case_body), has_id(requirement != nullptr), id(has_id ? requirement : "") {}

  std::string name;
  void (*body)();
  bool has_id;
  std::string id;
  // Known for RR_CASE only.
  std::string file;
  int line = 0;
};

namespace detail {

inline std::vector<Case>& Registered() {
  static std::vector<Case> cases;
  return cases;
}

inline bool Register(const char* name, void (*body)(), const char* id, const char* file, int line) {
  Registered().emplace_back(name, body, id);
  Registered().back().file = file;
  Registered().back().line = line;
  return true;
}

inline void FlushOutput() {
  std::cout.flush();
  std::clog.flush();
  std::fflush(nullptr);
}

inline void ResetCoverage() {
#ifdef RR_CASE_COVERAGE_HOOKS
  __gcov_reset();
#endif
}

// For an end that runs no exit handler.
inline void SaveOutputAndCoverage() {
  FlushOutput();
#ifdef RR_CASE_COVERAGE_HOOKS
  __gcov_dump();
#endif
}

[[noreturn]] inline void CheckFailed(const char* expression, const char* file, int line) {
  SaveOutputAndCoverage();
  std::fprintf(stderr, "%s:%d: RR_CHECK(%s) failed\n", file, line, expression);
  std::fflush(stderr);
  std::abort();
}

// What the running case has said of itself.
inline Outcome& Declared() {
  static Outcome outcome{Status::kPassed, ""};
  return outcome;
}

inline void Skip(const std::string& why) { Declared() = {Status::kSkipped, why}; }

inline Outcome RunBody(const Case& test) {
  Declared() = {Status::kPassed, ""};
#if defined(__cpp_exceptions) || defined(__EXCEPTIONS) || defined(_CPPUNWIND)
  try {
    test.body();
  } catch (const std::exception& error) {
    return {Status::kFailed, std::string("uncaught exception: ") + error.what()};
  } catch (...) {
    return {Status::kFailed, "uncaught exception"};
  }
#else
  test.body();
#endif
  return Declared();
}

// For a debugger, and for systems without fork.
class InProcessRunner {
 public:
  Outcome Run(const Case& test) const {
    static bool in_case = false;
    static const std::int64_t runner = ProcessId();
    static const int registered = std::atexit([] {
      if (!in_case || ProcessId() != runner) return;
      SaveOutputAndCoverage();
      std::fputs("tracelock: the case called exit before it finished\n", stderr);
      std::_Exit(1);
    });
    static_cast<void>(registered);
    in_case = true;
    const Outcome outcome = RunBody(test);
    in_case = false;
    return outcome;
  }
};

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_CASE_H_
