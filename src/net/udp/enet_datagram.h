// Reads just enough of an opened ENet datagram to hold its sender to their own peer, and to the limits.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace myriad::net {

struct EnetDatagram {
  uint16_t peer = 0;  // The receiver's slot.
  std::optional<ENetProtocolConnect> connect = {};
  size_t largest_message_bytes = 0;  // Of those that it holds a fragment of.
};

// Empty if no honest peer would send it.
std::optional<EnetDatagram> read_enet_datagram(std::string_view contents);

}  // namespace myriad::net
