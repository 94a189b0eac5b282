// The forms in which typed text is compared, from ICU. All text is UTF-8.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

// NFC, with every kind of space made a plain one.
std::string composed(std::string_view text);

// These two change with ICU's version, so they must never be stored.

// Equal for every spelling of one name: NFKC_Casefold, with one kind of apostrophe and hyphen, and trimmed.
std::string name_key(std::string_view name);
// Names that look alike, as written or in lower case, have one of these in common. See Unicode's TS 39.
std::array<std::string, 2> skeletons_of(std::string_view name);

// NFKC, and the same with every version of ICU. What is too long or not UTF-8 is left as it is.
std::string normal_password(std::string_view password);
// What a stored hash may have been made from: the normal form, and then, since earlier releases hashed whatever was
// sent, the bytes as typed, NFC and NFD. Each comes once.
std::vector<std::string> password_spellings(std::string_view password);

}  // namespace myriad
