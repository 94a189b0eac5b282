#include "base/encoding.h"

#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <cstdint>
#include <utility>

namespace myriad {
namespace {

bool is_utf8(const std::string& bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string decoded(const std::string& bytes, const char* encoding) {
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), encoding).toUTF8String(text);
  return text;
}

std::string as_utf8(std::string bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return decoded(bytes, "UTF-16");
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  return is_utf8(bytes) ? std::move(bytes) : decoded(bytes, "windows-1252");
}

}  // namespace

std::string plain_text(std::string bytes) {
  std::string text = as_utf8(std::move(bytes));
  size_t kept = text.find('\r');
  if (kept == std::string::npos) return text;
  for (size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r') {
      text[kept++] = text[at];
    } else if (at + 1 == text.size() || text[at + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
  return text;
}

}  // namespace myriad
