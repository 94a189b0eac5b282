#include "net/udp/enet_datagram.h"

#include <algorithm>
#include <cstring>

namespace myriad::net {

std::optional<EnetDatagram> read_enet_datagram(std::string_view contents) {
  if (contents.size() < sizeof(ENetProtocolHeader)) return {};
  ENetProtocolHeader header;
  std::memcpy(&header, contents.data(), sizeof header);
  const uint16_t marked_peer = ENET_NET_TO_HOST_16(header.peerID);
  EnetDatagram datagram = {.peer = static_cast<uint16_t>(marked_peer & ENET_PROTOCOL_MAXIMUM_PEER_ID)};
  const bool timed = (marked_peer & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  const size_t start = (timed ? sizeof header : sizeof header.peerID) + sizeof(enet_uint32);

  size_t at = start;
  while (at < contents.size()) {
    ENetProtocol command{};
    std::memcpy(&command, contents.data() + at, std::min(sizeof command, contents.size() - at));
    const uint8_t kind = command.header.command & ENET_PROTOCOL_COMMAND_MASK;
    if (kind == ENET_PROTOCOL_COMMAND_NONE || kind >= ENET_PROTOCOL_COMMAND_COUNT) return {};
    at += enet_protocol_command_size(kind);
    if (kind == ENET_PROTOCOL_COMMAND_CONNECT) {
      if (contents.size() != start + sizeof command.connect) return {};
      datagram.connect = command.connect;
    } else if (kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE) {
      at += ENET_NET_TO_HOST_16(command.sendReliable.dataLength);
    } else if (kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE) {
      at += ENET_NET_TO_HOST_16(command.sendUnreliable.dataLength);
    } else if (kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT || kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT) {
      at += ENET_NET_TO_HOST_16(command.sendFragment.dataLength);
      const size_t total = ENET_NET_TO_HOST_32(command.sendFragment.totalLength);
      // ENet sets aside a bit for each fragment that is announced.
      if (ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount) > total / 512 + 1) return {};
      datagram.largest_message_bytes = std::max(datagram.largest_message_bytes, total);
    } else if (kind == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
      return {};
    }
  }
  if (at == start || at != contents.size()) return {};
  return datagram;
}

}  // namespace myriad::net
