// What the hooks need of the system beyond the standard library.

#ifndef RR_DETAIL_SYSTEM_H_
#define RR_DETAIL_SYSTEM_H_

#if defined(_WIN32)
#include <direct.h>
#elif defined(__unix__) || defined(__APPLE__)
#define RR_DETAIL_POSIX
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#ifdef __ELF__
// Null unless LeakSanitizer is linked in.
extern "C" int __lsan_do_recoverable_leak_check() __attribute__((weak));
#endif

namespace tracelock {
namespace detail {

#ifdef _WIN32
constexpr const char* kSeparators = "/\\";
#else
constexpr const char* kSeparators = "/";
#endif

inline std::string Env(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

inline std::int64_t ProcessId() {
#ifdef RR_DETAIL_POSIX
  return getpid();
#else
  return 0;
#endif
}

// Prints LeakSanitizer's report, if there is one.
inline bool HasLeaks() {
#ifdef __ELF__
  return __lsan_do_recoverable_leak_check && __lsan_do_recoverable_leak_check() != 0;
#else
  return false;
#endif
}

// Tests may change the working directory.
inline std::string Absolute(const std::string& path) {
  char buffer[4096];
#if defined(_WIN32)
  if (_fullpath(buffer, path.c_str(), sizeof buffer)) return buffer;
#elif defined(RR_DETAIL_POSIX)
  if (path[0] != '/' && getcwd(buffer, sizeof buffer)) return std::string(buffer) + "/" + path;
#endif
  static_cast<void>(buffer);
  return path;
}

// A failure shows when the file is opened.
inline void MakeParents(const std::string& path) {
  for (auto end = path.find_first_of(kSeparators, 1); end != path.npos;
       end = path.find_first_of(kSeparators, end + 1)) {
#if defined(_WIN32)
    _mkdir(path.substr(0, end).c_str());
#elif defined(RR_DETAIL_POSIX)
    mkdir(path.substr(0, end).c_str(), 0777);
#endif
  }
}

enum class PathKind { kPlain, kLink, kStream };

inline PathKind KindOf(const std::string& path) {
#ifdef RR_DETAIL_POSIX
  struct stat status;
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
    return PathKind::kStream;
  }
  if (lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode)) return PathKind::kLink;
#endif
  static_cast<void>(path);
  return PathKind::kPlain;
}

inline bool RenameOver(const std::string& from, const std::string& to) {
#ifndef RR_DETAIL_POSIX
  std::remove(to.c_str());
#endif
  return std::rename(from.c_str(), to.c_str()) == 0;
}

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_SYSTEM_H_
