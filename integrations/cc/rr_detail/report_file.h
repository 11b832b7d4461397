// A report that is true whenever the process dies.

#ifndef RR_DETAIL_REPORT_FILE_H_
#define RR_DETAIL_REPORT_FILE_H_

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <string>
#include <vector>

#include "rr_detail/junit.h"
#include "rr_detail/system.h"

namespace tracelock {
namespace detail {

// From Begin to Commit the file has an error in each suite, the results so far, and the running case as an error.
// Only its end is rewritten for each case, so a long run does not take quadratic time. A write that is torn or fails
// leaves those errors or ill-formed XML, and neither is a pass.
class ReportFile {
 public:
  // With an empty path, nothing is written.
  ReportFile(const std::string& path, const Pairs& stamps)
      : path_(path.empty() ? path : Absolute(path)), kind_(KindOf(path)), stamps_(stamps) {}

  // Begin and Commit say on stderr why they fail. `suites` is not empty.
  bool Begin(const std::vector<std::string>& suites) {
    if (path_.empty() || kind_ == PathKind::kStream) return true;
    std::string xml = kXmlDeclaration + OpenTag("testsuites", {{"timestamp", started_}}) + ">\n";
    for (const std::string& suite : suites) {
      xml += Entry(RunError(suite, "<unfinished>", "the run did not finish"), settled_ > 0);
      settled_ = xml.size();
      open_suite_ = suite;
    }
    return Replace(xml + Closing());
  }

  void Running(Result result) const {
    result.outcome = {Status::kError, "the run ended during this case"};
    WriteEnd(Entry(result, true));
  }

  void Finished(const Result& result) {
    const std::string entry = Entry(result, true);
    if (!WriteEnd(entry)) return;
    settled_ += entry.size();
    open_suite_ = result.suite;
  }

  bool Commit(const std::vector<Suite>& suites, const Pairs& attributes = {}) {
    settled_ = 0;
    return path_.empty() || Replace(ReportXml(suites, attributes, stamps_, started_));
  }

  // For a run that cannot start.
  void Refuse(const std::vector<std::string>& suites, const std::string& why) {
    std::fprintf(stderr, "tracelock: %s\n", why.c_str());
    std::vector<Suite> refused;
    for (const std::string& suite : suites) refused.push_back({suite, {}, {RunError(suite, "<not-started>", why)}});
    Commit(refused);
  }

 private:
  static std::string Closing() { return "  </testsuite>\n</testsuites>\n"; }

  std::string Entry(const Result& result, bool in_suite) const {
    if (in_suite && result.suite == open_suite_) return CaseXml(result, stamps_);
    const std::string opening = OpenTag("testsuite", {{"name", result.suite}}) + ">\n";
    return (in_suite ? "  </testsuite>\n  " : "  ") + opening + CaseXml(result, stamps_);
  }

  static bool WriteAndClose(std::FILE* file, const std::string& text) {
    if (!file) return false;
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    return std::fclose(file) == 0 && written;
  }

  // The file is opened each time, because tests fork and close descriptors.
  bool WriteEnd(const std::string& entry) const {
    std::FILE* file = settled_ > 0 ? std::fopen(path_.c_str(), "r+b") : nullptr;
    if (!file) return false;
    std::fseek(file, 0, SEEK_END);
    const auto size = std::ftell(file);
    const auto start = static_cast<decltype(std::ftell(file))>(settled_);
    if (size < start || std::fseek(file, start, SEEK_SET) != 0) {
      std::fclose(file);
      return false;
    }
    // Standard C++ cannot shorten a file, but XML may end in spaces.
    std::string text = entry + Closing();
    const auto old_end = static_cast<std::size_t>(size - start);
    if (text.size() < old_end) text.resize(old_end, ' ');
    return WriteAndClose(file, text);
  }

  bool Replace(const std::string& xml) const {
    MakeParents(path_);
    // Renaming would replace a link or a device, not write to it.
    const bool renames = kind_ == PathKind::kPlain;
    const std::string draft = renames ? path_ + "." + std::to_string(ProcessId()) + ".tmp" : path_;
    if (WriteAndClose(std::fopen(draft.c_str(), "wb"), xml) && (!renames || RenameOver(draft, path_))) return true;
    std::fprintf(stderr, "tracelock: cannot write the report %s: %s\n", path_.c_str(), std::strerror(errno));
    if (renames) {
      std::remove(draft.c_str());
      // On a full disk an old report can still be emptied.
      WriteAndClose(std::fopen(path_.c_str(), "wb"), "");
    }
    return false;
  }

  std::string path_;
  PathKind kind_;
  Pairs stamps_;
  std::string started_ = Timestamp(std::time(nullptr));
  // How much of the file is final, and the suite that is open there. 0 outside a run.
  std::size_t settled_ = 0;
  std::string open_suite_;
};

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_REPORT_FILE_H_
