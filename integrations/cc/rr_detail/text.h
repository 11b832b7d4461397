// Splitting and escaping.

#ifndef RR_DETAIL_TEXT_H_
#define RR_DETAIL_TEXT_H_

#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

namespace tracelock {
namespace detail {

constexpr const char* kSpaces = " \t\r\n\f\v";

inline std::string Trim(const std::string& text) {
  const auto first = text.find_first_not_of(kSpaces);
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(kSpaces) - first + 1);
}

// The items between any of `separators`, trimmed, without the blank ones.
inline std::vector<std::string> Split(const std::string& text, const std::string& separators) {
  std::vector<std::string> items;
  for (std::size_t start = 0, end = 0; end != text.npos; start = end + 1) {
    end = text.find_first_of(separators, start);
    const std::string item = Trim(text.substr(start, end - start));
    if (!item.empty()) items.push_back(item);
  }
  return items;
}

// The length of the UTF-8 character at `at`, or 0 if there is none that XML allows.
inline std::size_t XmlCharacterLength(const std::string& text, std::size_t at) {
  const unsigned lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return lead >= 0x20 || lead == '\t' || lead == '\n' || lead == '\r' ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || at + length > text.size()) return 0;
  char32_t code = lead & (0x7Fu >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const unsigned next = static_cast<unsigned char>(text[at + i]);
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool barred = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return overlong || barred ? 0 : length;
}

// Fit for an attribute or an element. A byte that XML cannot hold is spelt `\xNN`.
inline std::string EscapeXml(const std::string& text) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = XmlCharacterLength(text, at);
    const unsigned char byte = static_cast<unsigned char>(text[at]);
    if (length == 0 || byte < 0x20 || byte == '&' || byte == '<' || byte == '>' || byte == '"') {
      char escape[8];
      std::snprintf(escape, sizeof escape, length == 0 ? "\\x%02x" : "&#%u;", static_cast<unsigned>(byte));
      out += escape;
      ++at;
    } else {
      out.append(text, at, length);
      at += length;
    }
  }
  return out;
}

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_TEXT_H_
