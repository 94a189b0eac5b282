#include "net/udp/datagram_seal.h"

#include <sodium.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/refusal.h"

namespace myriad::net {
namespace {

static_assert(std::endian::native == std::endian::little, "the id and the counter travel lowest byte first");

// The id and the counter are the nonce, so neither can be altered.
constexpr size_t nonce_bytes = crypto_aead_chacha20poly1305_ietf_NPUBBYTES;
static_assert(DatagramSeal::overhead_bytes == nonce_bytes + crypto_aead_chacha20poly1305_ietf_ABYTES);

void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
}

const unsigned char* bytes_in(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

}  // namespace

std::string DatagramSeal::new_key() {
  start_sodium();
  Key key{};
  crypto_kdf_keygen(key.data());
  std::array<char, 2 * sizeof key + 1> digits{};
  return sodium_bin2hex(digits.data(), digits.size(), key.data(), key.size());
}

std::optional<uint32_t> DatagramSeal::pass_named_by(std::string_view datagram) {
  if (datagram.size() <= overhead_bytes || datagram.size() > most_datagram_bytes) return {};
  uint32_t pass = 0;
  std::memcpy(&pass, datagram.data(), sizeof pass);
  return pass;
}

DatagramSeal::DatagramSeal(const Pass& pass, Side side) : pass_(pass.id) {
  start_sodium();
  Key key{};
  size_t length = 0;
  if (sodium_hex2bin(key.data(), key.size(), pass.key.data(), pass.key.size(), nullptr, &length, nullptr) != 0 ||
      length != key.size()) {
    throw Refusal("the key of a UDP pass must be 64 hexadecimal digits");
  }
  const auto own = static_cast<uint64_t>(side);
  crypto_kdf_derive_from_key(sealing_key_.data(), sealing_key_.size(), own, "myriadup", key.data());
  crypto_kdf_derive_from_key(opening_key_.data(), opening_key_.size(), 1 - own, "myriadup", key.data());
}

std::string DatagramSeal::seal(std::string_view contents) {
  std::string datagram(contents.size() + overhead_bytes, '\0');
  auto* nonce = reinterpret_cast<unsigned char*>(datagram.data());
  ++last_sealed_;
  std::memcpy(nonce, &pass_, sizeof pass_);
  std::memcpy(nonce + sizeof pass_, &last_sealed_, sizeof last_sealed_);
  crypto_aead_chacha20poly1305_ietf_encrypt(nonce + nonce_bytes, nullptr, bytes_in(contents), contents.size(), nullptr,
                                            0, nullptr, nonce, sealing_key_.data());
  return datagram;
}

std::optional<std::string> DatagramSeal::open(std::string_view datagram) {
  if (pass_named_by(datagram) != pass_) return {};
  uint64_t counter = 0;
  std::memcpy(&counter, datagram.data() + sizeof pass_, sizeof counter);
  if (counter <= newest_opened_ && (newest_opened_ - counter >= replay_window || opened_[counter % replay_window]))
    return {};

  std::string contents(datagram.size() - overhead_bytes, '\0');
  const unsigned char* nonce = bytes_in(datagram);
  if (crypto_aead_chacha20poly1305_ietf_decrypt(reinterpret_cast<unsigned char*>(contents.data()), nullptr, nullptr,
                                                nonce + nonce_bytes, datagram.size() - nonce_bytes, nullptr, 0, nonce,
                                                opening_key_.data()) != 0) {
    return {};
  }
  if (counter > newest_opened_) {
    for (uint64_t back = std::min(counter - newest_opened_, replay_window); back-- > 0;)
      opened_.reset((counter - back) % replay_window);
    newest_opened_ = counter;
  }
  opened_.set(counter % replay_window);
  return contents;
}

}  // namespace myriad::net
