// Viewers coming and going, and the regions that they gain and lose.
#include <algorithm>
#include <utility>

#include "delivery/predicted.h"
#include "protocol/frames.h"
#include "protocol/packet.h"
#include "sim/chunk_codec.h"

namespace myriad {

std::string PredictedDelivery::add(ViewerId id, Player player) {
  remove(id);
  viewers_[id].player = player;
  meet(viewers_[id], player);
  BitWriter out;
  protocol::write_frame_kind(out, protocol::Frame::opening);
  out.text(world_.game().name);
  out.number(world_.tick(), 16);
  write_charter(out, world_.charter(), world_.terrain().spec());
  return out.take();
}

void PredictedDelivery::remove(ViewerId id) {
  const auto viewer = viewers_.find(id);
  if (viewer == viewers_.end()) return;
  for (const RegionKey& key : std::exchange(viewer->second.known, {})) reseat(viewer->second, key);
  viewers_.erase(viewer);
}

void PredictedDelivery::set_view(ViewerId id, std::vector<RegionKey> wanted) {
  Viewer& viewer = viewers_.at(id);
  viewer.wanted = std::move(wanted);
  viewer.view_differs = true;
}

void PredictedDelivery::resend(ViewerId id, std::span<const RegionKey> regions) {
  Viewer& viewer = viewers_.at(id);
  std::vector<RegionKey> failed(regions.begin(), regions.end());
  std::ranges::sort(failed);
  for (const RegionKey& key : viewer.known) {
    if (failed.empty() || protocol::mask_within(failed, key) != 0) viewer.to_resend.insert(key);
  }
  viewer.view_differs = true;
}

// Brings the viewer's seats up to date in and around a region that it has gained or lost.
void PredictedDelivery::reseat(Viewer& viewer, const RegionKey& changed) {
  for (size_t side = 0; side < regions_around; ++side) {
    const RegionKey key = changed.beside(side);
    const RegionMask known = protocol::mask_within(viewer.known, key);
    if ((known & own_region) == 0 && side != own_side) continue;
    std::vector<Seat>& audience = audiences_[key];
    std::erase_if(audience, [&](const Seat& seat) { return seat.viewer == &viewer; });
    if ((known & own_region) != 0) audience.push_back({&viewer, known});
    RegionMask unknown = 0;
    for (const Seat& seat : audience) unknown |= every_witness & ~seat.known;
    world_.watch(key, unknown);
    if (audience.empty()) audiences_.erase(key);
  }
}

void PredictedDelivery::write_view_change(BitWriter& out, Viewer& viewer, std::vector<RegionKey>& gained) {
  viewer.gain_credit =
      std::min(viewer.gain_credit + gain_bytes_per_second / world_.game().ticks_per_second, gain_bytes_per_second);
  if (!out.flag(viewer.view_differs)) return;
  const size_t start = out.size_bits();

  // Regions to resend are all lost at once, so that none can spoil another that has just been mended.
  std::vector<RegionKey> lost;
  for (size_t index = 0, next = 0; index < viewer.known.size(); ++index) {
    const RegionKey& key = viewer.known[index];
    if (std::ranges::binary_search(viewer.wanted, key) && !viewer.to_resend.contains(key)) continue;
    out.flag(true);
    out.number(index - std::exchange(next, index + 1), 1);
    lost.push_back(key);
  }
  out.flag(false);
  totals_.regions_resent += std::exchange(viewer.to_resend, {}).size();
  std::erase_if(viewer.known, [&](const RegionKey& key) { return std::ranges::binary_search(lost, key); });
  for (const RegionKey& key : lost) {
    viewer.secret_hashes.erase(key);
    reseat(viewer, key);
  }

  // The player's own regions come first.
  std::vector<RegionKey> missing;
  std::ranges::set_difference(viewer.wanted, viewer.known, std::back_inserter(missing));
  std::ranges::stable_partition(missing, [&](const RegionKey& key) {
    const Region* region = world_.regions().find(key);
    return region != nullptr && std::ranges::count(region->owners, viewer.player, &OwnerCount::owner) != 0;
  });
  RegionKey previous = viewer.known.empty() ? RegionKey{} : viewer.known.front();
  for (const RegionKey& key : missing) {
    if (viewer.gain_credit <= 0) break;
    write_gain(out, viewer, key, std::exchange(previous, key));
    gained.push_back(key);
  }
  out.flag(false);
  viewer.view_differs = gained.size() < missing.size();
  totals_.view_bits += out.size_bits() - start;
}

void PredictedDelivery::write_gain(BitWriter& out, Viewer& viewer, const RegionKey& key, const RegionKey& previous) {
  const size_t start = out.size_bits();
  out.flag(true);
  write_region_key(out, key, previous);
  for (size_t side = 0; side < regions_around; ++side) {
    const ChunkKey chunk = key.beside(side).chunk();
    if (out.flag(world_.terrain().is_stored(chunk) && !protocol::holds_ground(viewer.known, chunk))) {
      write_chunk(out, world_.terrain().chunk(chunk));
    }
  }
  const auto [snapshot, added] = snapshots_.try_emplace(key);
  if (added)
    StateWriter(snapshot->second, world_.game(), world_.tick(), protocol::public_coding(key))
        .region(world_.regions().find(key));
  out.append(snapshot->second);
  if (const Region* region = world_.regions().find(key)) {
    for (const OwnerCount& owned : region->owners) meet(viewer, owned.owner);
  }

  viewer.gain_credit -= static_cast<int64_t>(out.size_bits() - start) / 8;
  viewer.known.insert(std::ranges::lower_bound(viewer.known, key), key);
  reseat(viewer, key);
}

}  // namespace myriad
