// A JUnit result for each case of a plain C++ test program. Needs C++11 and no library.
//
//   RR_CASE(starts, "REQ-1") { RR_CHECK(Start()); }
//   int main(int argc, char** argv) { return rr::RunCases(argc, argv, "pump"); }
//
// Define these for the whole program, or not at all:
//   RR_CASE_COVERAGE_HOOKS  forked cases save their gcov data; link with --coverage
//   RR_CASE_NO_FORK         cases run in this process, as they do where there is no fork

#ifndef RR_CASE_H_
#define RR_CASE_H_

#include <string>
#include <vector>

#include "rr_detail/case_run.h"

// RR_CASE(name) { ... } or RR_CASE(name, "ID") { ... } defines a case.
#define RR_CASE(...) RR_DETAIL_EXPAND(RR_DETAIL_CASE(__VA_ARGS__, nullptr, nullptr, nullptr))

// An assert that NDEBUG does not remove.
#define RR_CHECK(...) \
  ((__VA_ARGS__) ? static_cast<void>(0) : ::tracelock::detail::CheckFailed(#__VA_ARGS__, __FILE__, __LINE__))

// Marks the case as skipped and returns from the current function. A later failure still fails the case.
#define RR_SKIP(why) return ::tracelock::detail::Skip(why)

// MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument without this.
#define RR_DETAIL_EXPAND(text) text
#define RR_DETAIL_CASE(name, id, surplus, ...)                                                                  \
  static_assert(::tracelock::detail::IsAbsent(surplus), "[RR-E101] a case verifies one requirement; split it"); \
  static void rr_case_##name();                                                                                 \
  static const bool rr_registered_##name =                                                                      \
      ::tracelock::detail::Register(#name, rr_case_##name, id, __FILE__, __LINE__);                             \
  static void rr_case_##name()

namespace tracelock {
namespace detail {

constexpr bool IsAbsent(const char* argument) { return argument == nullptr; }

}  // namespace detail

// Runs `cases`, such as {{"starts", Starts}, {"stops", Stops, "REQ-2"}}, and returns the status for main.
inline int RunCases(int argc, const char* const* argv, const std::string& suite, const std::vector<Case>& cases) {
  const detail::Options options(argc, argv);
  return detail::CaseRun(options, suite, cases).Main();
}

// Runs every RR_CASE of the program.
inline int RunCases(int argc, const char* const* argv, const std::string& suite) {
  return RunCases(argc, argv, suite, detail::Registered());
}

}  // namespace tracelock

namespace rr {
using ::tracelock::Case;
using ::tracelock::RunCases;
}  // namespace rr

namespace rules_requirements = tracelock;

#endif  // RR_CASE_H_
