// Results, and their JUnit XML.

#ifndef RR_DETAIL_JUNIT_H_
#define RR_DETAIL_JUNIT_H_

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include "rr_detail/text.h"

namespace tracelock {
namespace detail {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// Adds those of `defaults` whose key is not there yet.
inline void AddMissing(Pairs* pairs, const Pairs& defaults) {
  for (const auto& candidate : defaults) {
    bool present = false;
    for (const auto& entry : *pairs) present = present || entry.first == candidate.first;
    if (!present) pairs->push_back(candidate);
  }
}

// From best to worst.
enum class Status { kPassed, kSkipped, kFailed, kError };

struct Outcome {
  Status status;
  std::string message;
};

struct Result {
  Result(const std::string& in_suite, const std::string& named, const Outcome& ended)
      : suite(in_suite), name(named), outcome(ended) {}

  std::string suite;
  std::string name;
  Outcome outcome;
  std::int64_t milliseconds = 0;
  Pairs attributes;
  Pairs properties;
};

struct Suite {
  std::string name;
  Pairs attributes;
  std::vector<Result> results;
};

// An error of the run, not of a test: none of the suite's passes proves anything.
inline Result RunError(const std::string& suite, const std::string& name, const std::string& message) {
  Result result(suite, name, {Status::kError, message});
  result.properties = {{"rr.scope", "target"}};
  return result;
}

inline std::string Timestamp(std::time_t time) {
  char text[32] = "";
  if (const std::tm* utc = std::gmtime(&time)) std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", utc);
  return text;
}

// Without printf, whose decimal point depends on the locale.
inline std::string Seconds(std::int64_t milliseconds) {
  return std::to_string(milliseconds / 1000) + "." + std::to_string(1000 + milliseconds % 1000).substr(1);
}

// A tag up to its closing bracket. Of two attributes with one name, the first is kept.
inline std::string OpenTag(const std::string& element, Pairs attributes, const Pairs& more = {}) {
  AddMissing(&attributes, more);
  std::string xml = "<" + element;
  for (const auto& attribute : attributes) xml += " " + attribute.first + "=\"" + EscapeXml(attribute.second) + "\"";
  return xml;
}

inline std::string CaseXml(const Result& result, const Pairs& stamps) {
  const Pairs identity = {{"classname", result.suite}, {"name", result.name}, {"time", Seconds(result.milliseconds)}};
  std::string xml = "    " + OpenTag("testcase", identity, result.attributes) + ">\n";
  Pairs properties = result.properties;
  AddMissing(&properties, stamps);
  if (!properties.empty()) {
    xml += "      <properties>\n";
    for (const auto& property : properties) {
      xml += "        " + OpenTag("property", {{"name", property.first}, {"value", property.second}}) + "/>\n";
    }
    xml += "      </properties>\n";
  }
  const Status status = result.outcome.status;
  if (status != Status::kPassed) {
    const char* element = status == Status::kSkipped ? "skipped" : status == Status::kFailed ? "failure" : "error";
    xml += "      " + OpenTag(element, {{"message", result.outcome.message}}) + "/>\n";
  }
  return xml + "    </testcase>\n";
}

class Totals {
 public:
  void Add(const Suite& suite) {
    for (const Result& result : suite.results) {
      ++tests_;
      ++counts_[static_cast<int>(result.outcome.status)];
      milliseconds_ += result.milliseconds;
    }
  }

  std::size_t Count(Status status) const { return counts_[static_cast<int>(status)]; }

  Pairs Attributes(const std::string& name, const std::string& timestamp) const {
    return {{"name", name},
            {"tests", std::to_string(tests_)},
            {"failures", std::to_string(Count(Status::kFailed))},
            {"errors", std::to_string(Count(Status::kError))},
            {"skipped", std::to_string(Count(Status::kSkipped))},
            {"time", Seconds(milliseconds_)},
            {"timestamp", timestamp}};
  }

 private:
  std::size_t tests_ = 0;
  std::size_t counts_[4] = {};
  std::int64_t milliseconds_ = 0;
};

constexpr const char* kXmlDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

inline std::string ReportXml(const std::vector<Suite>& suites, const Pairs& attributes, const Pairs& stamps,
                             const std::string& timestamp) {
  Totals all;
  std::string body;
  for (const Suite& suite : suites) {
    Totals own;
    own.Add(suite);
    all.Add(suite);
    body += "  " + OpenTag("testsuite", own.Attributes(suite.name, timestamp), suite.attributes) + ">\n";
    for (const Result& result : suite.results) body += CaseXml(result, stamps);
    body += "  </testsuite>\n";
  }
  const std::string root = OpenTag("testsuites", all.Attributes("AllTests", timestamp), attributes);
  return kXmlDeclaration + root + ">\n" + body + "</testsuites>\n";
}

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_JUNIT_H_
