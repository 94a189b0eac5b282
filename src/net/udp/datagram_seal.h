// Makes one connection's datagrams unreadable, unforgeable and good only once. Each is the pass's id (4 bytes), a
// counter (8) and the contents under ChaCha20-Poly1305, with a key for each direction.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "net/network.h"

namespace myriad::net {

// With the IP and UDP headers, this fits the 1,280 bytes that tunnels and mobile links carry whole.
inline constexpr size_t most_datagram_bytes = 1200;

class DatagramSeal {
 public:
  enum class Side : uint8_t { server, client };
  static constexpr size_t overhead_bytes = 4 + 8 + 16;
  // A datagram overtaken by this many cannot be told from a replay.
  static constexpr uint64_t replay_window = 1024;

  // For a Pass: random, in hexadecimal.
  static std::string new_key();
  // Empty if the datagram is of a size that nobody seals.
  static std::optional<uint32_t> pass_named_by(std::string_view datagram);

  // Throws a Refusal if the key is malformed.
  DatagramSeal(const Pass& pass, Side side);

  std::string seal(std::string_view contents);
  // Empty unless the other side sealed it, and it has not been opened before.
  std::optional<std::string> open(std::string_view datagram);

 private:
  using Key = std::array<unsigned char, 32>;

  uint32_t pass_;
  Key sealing_key_{};
  Key opening_key_{};
  uint64_t last_sealed_ = 0;
  uint64_t newest_opened_ = 0;
  std::bitset<replay_window> opened_;
};

}  // namespace myriad::net
