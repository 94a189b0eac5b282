#include "protocol/map/packet.h"

#include <algorithm>

#include "protocol/session/frames.h"

namespace myriad::protocol {

std::string tick_frame(TickHeader header, const BitWriter& body) {
  BitWriter out;
  write_frame_kind(out, Frame::tick);
  out.flag(header.streamed);
  out.number(header.idle_ticks);
  out.append(body);
  return out.take();
}

TickHeader read_tick_header(BitReader& in) {
  const bool streamed = in.flag();
  return {streamed, in.number_up_to(most_idle_ticks)};
}

uint64_t checksum_of(const Simulation& world, const RegionKey& key) {
  const RegionState* region = world.regions().find(key);
  if (region == nullptr || region->population() == 0) return 0;
  constexpr uint64_t values = (uint64_t{1} << checksum_bits) - 1;
  return 1 + hash_of(region->hash(world.game(), Sight::public_only), world.tick()) % values;
}

RegionMask mask_within(std::span<const RegionKey> known, const RegionKey& key) {
  RegionMask mask = 0;
  for (size_t side = 0; side < regions_around; ++side) {
    if (std::ranges::binary_search(known, key.beside(side))) mask |= mask_of(side);
  }
  return mask;
}

bool holds_ground(std::span<const RegionKey> known, ChunkKey chunk) {
  return mask_within(known, {.y = chunk.y, .x = chunk.x}) != 0;
}

}  // namespace myriad::protocol
