// Tokens, invitations and passwords that nobody can guess.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace myriad {

// In hexadecimal.
std::string random_secret(size_t bytes);
uint64_t random_number();
// What is stored in a random secret's place. It is too quick a hash for passwords.
std::string digest_of(std::string_view secret);

}  // namespace myriad
