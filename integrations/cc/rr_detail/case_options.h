// Which cases to run and where to report, from the arguments and the environment.

#ifndef RR_DETAIL_CASE_OPTIONS_H_
#define RR_DETAIL_CASE_OPTIONS_H_

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "rr_detail/case.h"
#include "rr_detail/stamps.h"

namespace tracelock {
namespace detail {

// `*` is any text and `?` any byte.
inline bool MatchesGlob(const std::string& glob, const std::string& text) {
  std::size_t in_glob = 0, in_text = 0, star = glob.npos, covered = 0;
  while (in_text < text.size()) {
    if (in_glob < glob.size() && glob[in_glob] == '*') {
      star = in_glob++;
      covered = in_text;
    } else if (in_glob < glob.size() && (glob[in_glob] == '?' || glob[in_glob] == text[in_text])) {
      ++in_glob;
      ++in_text;
    } else if (star != glob.npos) {
      in_glob = star + 1;
      in_text = ++covered;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', in_glob) == glob.npos;
}

struct Options {
  Options(int argc, const char* const* argv) {
    for (int i = 1; i < argc; ++i) ReadArgument(argv[i]);
    // These are for looking at a test, and leave the report alone.
    if (lists || !only.empty()) {
      report.clear();
      return;
    }
    ReadShard();
    stamps = BuildStamps(&error);
  }

  bool Selects(const std::string& suite, const Case& test) const {
    for (const std::string& glob : filter) {
      if (MatchesGlob(glob, test.name) || MatchesGlob(glob, suite + "::" + test.name)) return true;
    }
    return filter.empty();
  }

  bool lists = false;
  std::string only;
  std::string report = Env("XML_OUTPUT_FILE");
  std::vector<std::string> filter = Split(Env("TESTBRIDGE_TEST_ONLY"), ",");
  std::size_t shard = 0;
  std::size_t shards = 1;
  Pairs stamps;
  // Why the run cannot start, if so.
  std::string error;

 private:
  static bool ReadValue(const std::string& argument, const std::string& flag, std::string* value) {
    if (argument.size() <= flag.size() || argument.find(flag) != 0) return false;
    *value = argument.substr(flag.size());
    return true;
  }

  static bool ReadNumber(const std::string& text, std::size_t* number) {
    if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != text.npos) return false;
    *number = std::strtoul(text.c_str(), nullptr, 10);
    return true;
  }

  void ReadArgument(const std::string& argument) {
    if (argument.find("--rr_") != 0) return;
    if (argument == "--rr_list") {
      lists = true;
    } else if (!ReadValue(argument, "--rr_case=", &only) && !ReadValue(argument, "--rr_junit=", &report)) {
      error = "`" + argument + "` is none of --rr_list, --rr_case=NAME and --rr_junit=PATH";
    }
  }

  void ReadShard() {
    const std::string total = Env("TEST_TOTAL_SHARDS"), index = Env("TEST_SHARD_INDEX");
    if ((!total.empty() || !index.empty()) &&
        !(ReadNumber(total, &shards) && ReadNumber(index, &shard) && shard < shards)) {
      error = "TEST_SHARD_INDEX is `" + index + "` and TEST_TOTAL_SHARDS is `" + total +
              "`; the index must be a number from 0 to one less than the total";
    }
    // This tells Bazel that the program knows of shards.
    const std::string status = Env("TEST_SHARD_STATUS_FILE");
    if (status.empty()) return;
    if (std::FILE* file = std::fopen(status.c_str(), "a")) {
      std::fclose(file);
    } else {
      error = "cannot create TEST_SHARD_STATUS_FILE, " + status;
    }
  }
};

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_CASE_OPTIONS_H_
