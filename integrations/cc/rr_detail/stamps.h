// The build under test, from TRACELOCK_BUILD.

#ifndef RR_DETAIL_STAMPS_H_
#define RR_DETAIL_STAMPS_H_

#include <map>
#include <string>

#include "rr_detail/junit.h"
#include "rr_detail/system.h"
#include "rr_detail/text.h"

namespace tracelock {
namespace detail {

// The `artifact.KEY` properties, sorted by key. Sets `error` if the variable is ill-formed.
inline Pairs BuildStamps(std::string* error) {
  std::map<std::string, std::string> stamps;
  for (const std::string& item : Split(Env("TRACELOCK_BUILD"), ",")) {
    const auto equals = item.find('=');
    const std::string key = equals == item.npos ? "commit" : Trim(item.substr(0, equals));
    const std::string value = equals == item.npos ? item : Trim(item.substr(equals + 1));
    if (key.empty() || value.empty()) {
      *error = "TRACELOCK_BUILD: `" + item + "` has an empty " + (key.empty() ? "key" : "value") +
               "; write KEY=VALUE, such as commit=abc1234";
      return {};
    }
    stamps["artifact." + key] = value;
  }
  return Pairs(stamps.begin(), stamps.end());
}

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_STAMPS_H_
