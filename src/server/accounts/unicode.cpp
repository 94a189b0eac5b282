#include "server/accounts/unicode.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/uspoof.h>

#include <algorithm>
#include <stdexcept>

#include "protocol/session/messages.h"

namespace myriad {
namespace {

using NormalForm = const icu::Normalizer2* (*)(UErrorCode&);

// It fails only for want of memory or of its own data.
template <class Call>
auto from_icu(Call call) {
  UErrorCode status = U_ZERO_ERROR;
  auto result = call(status);
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
  return result;
}

icu::UnicodeString utf16_of(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
}

std::string utf8_of(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

icu::UnicodeString normalised(const icu::Normalizer2& form, const icu::UnicodeString& text) {
  return from_icu([&](UErrorCode& status) { return form.normalize(text, status); });
}

icu::UnicodeString case_folded(const icu::UnicodeString& text) {
  // Decomposed first, as the standard's caseless match asks.
  return normalised(*from_icu(icu::Normalizer2::getNFKCCasefoldInstance),
                    normalised(*from_icu(icu::Normalizer2::getNFDInstance), text));
}

icu::UnicodeString skeleton_of(const icu::UnicodeString& text) {
  static const icu::LocalUSpoofCheckerPointer checker(
      from_icu([](UErrorCode& status) { return uspoof_open(&status); }));
  icu::UnicodeString skeleton;
  from_icu([&](UErrorCode& status) {
    return &uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, text, skeleton, &status);
  });
  return skeleton;
}

// Unicode never changes how a character that it has assigned is normalised, so later ones are passed over.
std::string stably_normalised(NormalForm form, const icu::UnicodeString& text) {
  static const icu::UnicodeSet assigned = from_icu([](UErrorCode& status) {
    icu::UnicodeSet characters(u"[:age=14.0:]", status);
    characters.freeze();
    return characters;
  });
  return utf8_of(normalised(icu::FilteredNormalizer2(*from_icu(form), assigned), text));
}

}  // namespace

std::string composed(std::string_view text) {
  icu::UnicodeString letters = normalised(*from_icu(icu::Normalizer2::getNFCInstance), utf16_of(text));
  for (int32_t at = 0; at < letters.length(); ++at) {
    if (u_charType(letters.charAt(at)) == U_SPACE_SEPARATOR) letters.setCharAt(at, u' ');
  }
  return utf8_of(letters);
}

std::string name_key(std::string_view name) {
  icu::UnicodeString key = case_folded(utf16_of(name));
  // Phones type the first two unasked. The last is what Turkish's dotted capital I folds to.
  key.findAndReplace(u"\u2019", u"'").findAndReplace(u"\u2010", u"-").findAndReplace(u"i\u0307", u"i");
  return utf8_of(key.trim());
}

std::array<std::string, 2> skeletons_of(std::string_view name) {
  const icu::UnicodeString written = normalised(*from_icu(icu::Normalizer2::getNFKCInstance), utf16_of(name));
  return {utf8_of(skeleton_of(utf16_of(name_key(name)))), utf8_of(skeleton_of(case_folded(skeleton_of(written))))};
}

std::string normal_password(std::string_view password) { return password_spellings(password).front(); }

std::vector<std::string> password_spellings(std::string_view password) {
  // Sorting a long run of marks takes quadratic time.
  if (password.size() > protocol::most_password_bytes) return {std::string(password)};
  const icu::UnicodeString letters = utf16_of(password);
  if (utf8_of(letters) != password) return {std::string(password)};
  std::vector<std::string> spellings;
  for (const std::string& spelling :
       {stably_normalised(icu::Normalizer2::getNFKCInstance, letters), std::string(password),
        stably_normalised(icu::Normalizer2::getNFCInstance, letters),
        stably_normalised(icu::Normalizer2::getNFDInstance, letters)}) {
    if (std::ranges::count(spellings, spelling) == 0) spellings.push_back(spelling);
  }
  return spellings;
}

}  // namespace myriad
