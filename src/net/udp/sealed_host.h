// An ENet host that sends and reads only sealed datagrams. They are sealed whole, so that acknowledgements and
// disconnections cannot be forged either, and ENet parses nothing that a stranger wrote.
#pragma once

#include <enet/enet.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/udp/datagram_seal.h"

namespace myriad::net {

enum UdpChannel : uint8_t { reliable_channel, unreliable_channel, farewell_channel, udp_channels };

// ENet leaves its checksum out when it counts what fits.
inline constexpr uint32_t enet_mtu = most_datagram_bytes - DatagramSeal::overhead_bytes - sizeof(enet_uint32);

inline bool same_address(const ENetAddress& a, const ENetAddress& b) { return a.host == b.host && a.port == b.port; }

class SealedHost {
 public:
  struct Hooks {
    // Returns what ENet should read in the datagram's place, if anything.
    std::function<std::optional<std::string>(std::string_view datagram, const ENetAddress& from)> open;
    // For the peer with that `connectID`, which is zero until the other end has answered.
    std::function<std::string(uint32_t connect_id, std::string_view contents)> seal;
  };

  // With no address it only dials. Null, with the cause in errno, if it can have no socket.
  static std::unique_ptr<SealedHost> make(const ENetAddress* address, size_t peers, size_t most_frame_bytes,
                                          Hooks hooks);
  SealedHost(const SealedHost&) = delete;
  SealedHost& operator=(const SealedHost&) = delete;
  ~SealedHost() { enet_host_destroy(host_); }

  ENetHost& enet() const { return *host_; }
  // Sends what is due and reads what has come, without waiting.
  void service(const std::function<void(const ENetEvent&)>& handle);
  // Past ENet.
  void send_datagram(const ENetAddress& to, std::string datagram) const;

 private:
  SealedHost(ENetHost* host, Hooks hooks);
  static int before_reading(ENetHost* host, ENetEvent* event);
  static enet_uint32 before_sending(const ENetBuffer* buffers, size_t count);
  void limit_backoff();

  ENetHost* host_;
  Hooks hooks_;
  std::string read_;
  std::string sent_;
  enet_uint32 backoff_limited_at_ = 0;
};

}  // namespace myriad::net
