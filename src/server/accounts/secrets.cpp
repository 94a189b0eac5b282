#include "server/accounts/secrets.h"

#include <sodium.h>

#include <array>
#include <span>
#include <stdexcept>
#include <vector>

namespace myriad {
namespace {

void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
}

std::string hexadecimal(std::span<const unsigned char> bytes) {
  std::vector<char> text(2 * bytes.size() + 1);
  return sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
}

}  // namespace

std::string random_secret(size_t bytes) {
  start_sodium();
  std::vector<unsigned char> secret(bytes);
  randombytes_buf(secret.data(), secret.size());
  return hexadecimal(secret);
}

uint64_t random_number() {
  start_sodium();
  uint64_t number = 0;
  randombytes_buf(&number, sizeof number);
  return number;
}

std::string digest_of(std::string_view secret) {
  start_sodium();
  std::array<unsigned char, 24> digest{};
  crypto_generichash(digest.data(), digest.size(), reinterpret_cast<const unsigned char*>(secret.data()), secret.size(),
                     nullptr, 0);
  return hexadecimal(digest);
}

}  // namespace myriad
