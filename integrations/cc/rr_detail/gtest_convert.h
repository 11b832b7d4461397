// googletest's results and flags in our terms.

#ifndef RR_DETAIL_GTEST_CONVERT_H_
#define RR_DETAIL_GTEST_CONVERT_H_

#include <gtest/gtest.h>

#include <cstdio>
#include <string>

#include "rr_detail/junit.h"
#include "rr_detail/system.h"

namespace tracelock {
namespace detail {

inline Pairs PropertiesOf(const ::testing::TestResult& result) {
  Pairs properties;
  for (int i = 0; i < result.test_property_count(); ++i) {
    properties.emplace_back(result.GetTestProperty(i).key(), result.GetTestProperty(i).value());
  }
  return properties;
}

// What was recorded outside a test goes in attributes, as in googletest's own report, so that a level reaches no case.
inline Pairs AttributesOf(const ::testing::TestResult& result) {
  const std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_";
  Pairs attributes = PropertiesOf(result);
  for (auto& attribute : attributes) {
    std::string& name = attribute.first;
    for (char& c : name) c = (letters + "0123456789.-").find(c) == name.npos ? '_' : c;
    if (name.find_first_of(letters) != 0) name.insert(0, 1, '_');
  }
  return attributes;
}

inline Pairs StampsOf(const ::testing::TestResult& result) {
  Pairs stamps;
  for (const auto& property : PropertiesOf(result)) {
    if (property.first.find("artifact.") == 0) stamps.push_back(property);
  }
  return stamps;
}

inline Outcome OutcomeOf(const ::testing::TestResult& result) {
  const Status status = result.Failed() ? Status::kFailed : result.Skipped() ? Status::kSkipped : Status::kPassed;
  std::string message;
  for (int i = 0; i < result.total_part_count(); ++i) {
    const ::testing::TestPartResult& part = result.GetTestPartResult(i);
    if (status == Status::kFailed ? !part.failed() : !part.skipped()) continue;
    if (part.failed() && part.file_name()) {
      message += std::string(part.file_name()) + ":" + std::to_string(part.line_number()) + "\n";
    }
    message += std::string(part.message()) + "\n";
  }
  return {status, Trim(message)};
}

// googletest itself reports a pass for a test that an environment's GTEST_SKIP kept from running.
inline Result NotRun(const ::testing::TestInfo& test) {
  Result result(test.test_suite_name(), test.name(),
                {Status::kSkipped, test.should_run() ? "did not run" : "disabled"});
  if (test.value_param()) result.attributes.emplace_back("value_param", test.value_param());
  if (test.type_param()) result.attributes.emplace_back("type_param", test.type_param());
  result.attributes.emplace_back("file", test.file());
  result.attributes.emplace_back("line", std::to_string(test.line()));
  return result;
}

inline std::string ProgramName() {
  const auto arguments = ::testing::internal::GetArgvs();
  std::string name = arguments.empty() ? "test" : arguments[0].substr(arguments[0].find_last_of(kSeparators) + 1);
  if (name.size() > 4 && name.substr(name.size() - 4) == ".exe") name.resize(name.size() - 4);
  return name;
}

// The file that googletest would write its XML to, or nothing.
inline std::string XmlOutputPath(const ::testing::UnitTest& unit) {
#ifdef GTEST_FLAG_GET
  const std::string flag = GTEST_FLAG_GET(output);
#else
  const std::string flag = ::testing::GTEST_FLAG(output);
#endif
  if (flag != "xml" && flag.find("xml:") != 0) return "";
  using ::testing::internal::FilePath;
  FilePath path(flag == "xml" ? "test_detail.xml" : flag.substr(4));
  if (!path.IsAbsolutePath()) path = FilePath::ConcatPaths(FilePath(unit.original_working_dir()), path);
  if (!path.IsDirectory()) return path.string();
  MakeParents(path.string());
  for (int number = 0;; ++number) {
    const FilePath file = FilePath::MakeFileName(path, FilePath(ProgramName()), number, "xml");
    // Creating it claims the name, which another shard may be after.
    std::FILE* claimed = std::fopen(file.c_str(), "wx");
    if (claimed) std::fclose(claimed);
    if (claimed || !file.FileOrDirectoryExists()) return file.string();
  }
}

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_GTEST_CONVERT_H_
