// Viewers coming and going, and the regions that they gain and lose.
#include <algorithm>
#include <utility>

#include "protocol/session/frames.h"
#include "protocol/world/packet.h"
#include "protocol/world/region_snapshot.h"
#include "replication/predicted/delivery.h"
#include "sim/save/chunk_codec.h"

namespace myriad {
namespace {

// The answer to the WebSocket's upgrade comes just before the first opening.
constexpr int64_t handshake_bytes = 256;

}  // namespace

Delivery::Viewer& Delivery::seat_anew(ViewerId id, Player player, int64_t bytes_per_second) {
  remove(id);
  Viewer joining = {id, player, Budget(bytes_per_second, world_.game().ticks_per_second),
                    Stream(world_, untouched_, player, options_.mode == DeliveryMode::strict_fog)};
  joining.stirred_at = world_.tick();
  Viewer& viewer = viewers_.emplace(id, std::move(joining)).first->second;
  meet(viewer, player);
  return viewer;
}

std::string Delivery::add(ViewerId id, Player player) {
  Viewer& viewer = seat_anew(id, player, options_.bytes_per_second);
  std::string opening = protocol::opening_frame(world_);
  viewer.budget.spend(Budget::gains, handshake_bytes + static_cast<int64_t>(opening.size()));
  return opening;
}

void Delivery::charge(ViewerId id, size_t bytes) {
  const auto viewer = viewers_.find(id);
  if (viewer != viewers_.end())
    viewer->second.budget.spend(Budget::upkeep, Budget::frame_bytes + static_cast<int64_t>(bytes));
}

std::span<const RegionKey> Delivery::known_by(ViewerId id) const {
  const auto viewer = viewers_.find(id);
  return viewer == viewers_.end() ? std::span<const RegionKey>() : viewer->second.known;
}

int64_t Delivery::spare_bytes(ViewerId id) const {
  const auto viewer = viewers_.find(id);
  return viewer == viewers_.end() ? 0 : most_spare_bytes() - viewer->second.budget.spent();
}

std::vector<ViewerId> Delivery::viewers_of(const RegionKey& key, size_t most) const {
  std::vector<ViewerId> ids;
  const auto audience = audiences_.find(key);
  if (audience == audiences_.end()) return ids;
  for (const Seat& seat : audience->second) {
    if (!seat.on_trial && seat.viewer->role == Viewer::Role::viewer && ids.size() < most)
      ids.push_back(seat.viewer->id);
  }
  return ids;
}

void Delivery::remove(ViewerId id) {
  const auto viewer = viewers_.find(id);
  if (viewer == viewers_.end()) return;
  if (viewer->second.backfill) remove(successor_id(id));
  for (const RegionKey& key : std::exchange(viewer->second.known, {})) reseat(viewer->second, key);
  for (const auto& wait : std::exchange(viewer->second.waits, {})) reseat(viewer->second, wait.first);
  viewers_.erase(viewer);
}

void Delivery::set_view(ViewerId id, std::vector<RegionKey> wanted) {
  Viewer& viewer = viewers_.at(id);
  if (viewer.backfill) set_view(successor_id(id), wanted);
  viewer.wanted = std::move(wanted);
  viewer.view_differs = options_.mode == DeliveryMode::predicted;
  viewer.stream_differs = true;
}

void Delivery::resend(ViewerId id, std::span<const RegionKey> regions) {
  Viewer& viewer = viewers_.at(id);
  std::vector<RegionKey> failed(regions.begin(), regions.end());
  std::ranges::sort(failed);
  for (const RegionKey& key : viewer.known) {
    if (failed.empty() || protocol::mask_within(failed, key) != 0) viewer.to_resend.insert(key);
  }
  viewer.view_differs |= !viewer.to_resend.empty();
}

// Brings the viewer's seats up to date in and around a region that it has gained, lost or put on trial.
void Delivery::reseat(Viewer& viewer, const RegionKey& changed) {
  for (size_t side = 0; side < regions_around; ++side) {
    const RegionKey key = changed.beside(side);
    const RegionMask known = protocol::mask_within(viewer.known, key);
    const auto wait = viewer.waits.find(key);
    const bool on_trial = wait != viewer.waits.end() && wait->second.stage == Wait::Stage::on_trial;
    const bool seated = on_trial || (known & own_region) != 0;
    if (!seated && side != own_side) continue;
    std::vector<Seat>& audience = audiences_[key];
    std::erase_if(audience, [&](const Seat& seat) { return seat.viewer == &viewer; });
    if (seated) audience.push_back({&viewer, static_cast<RegionMask>(known | own_region), on_trial});
    RegionMask unknown = 0;
    for (const Seat& seat : audience) unknown |= every_witness & ~seat.known;
    world_.watch(key, unknown);
    if (audience.empty()) audiences_.erase(key);
  }
}

void Delivery::write_losses(BitWriter& out, Viewer& viewer, std::span<const RegionKey> lost) {
  auto next = viewer.known.begin();
  for (const RegionKey& key : lost) {
    const auto place = std::lower_bound(next, viewer.known.end(), key);
    out.flag(true);
    out.number(static_cast<uint64_t>(place - std::exchange(next, place + 1)), 1);
  }
  out.flag(false);
  std::erase_if(viewer.known, [&](const RegionKey& key) { return std::ranges::binary_search(lost, key); });
  for (const RegionKey& key : lost) {
    viewer.secret_hashes.erase(key);
    viewer.costs.erase(key);
    reseat(viewer, key);
  }
  viewer.stream_differs |= !lost.empty();
}

void Delivery::write_view_change(BitWriter& out, Viewer& viewer, std::vector<RegionKey>& gained) {
  viewer.saving_bytes = 0;
  if (!viewer.view_differs) {
    out.flag(false);
    return;
  }
  const auto is_wanted = [&](const RegionKey& key) { return std::ranges::binary_search(viewer.wanted, key); };

  // Regions to resend are all lost at once, so that none can spoil another that has just been mended.
  std::vector<RegionKey> lost;
  std::ranges::copy_if(viewer.known, std::back_inserter(lost), [&](const RegionKey& key) {
    return !is_wanted(key) || viewer.to_resend.contains(key) || viewer.waits.contains(key);
  });
  totals_.regions_resent += std::exchange(viewer.to_resend, {}).size();
  BitWriter change;
  write_losses(change, viewer, lost);
  viewer.budget.spend(Budget::gains, bytes_for(change.size_bits()));
  for (auto wait = viewer.waits.begin(); wait != viewer.waits.end();) {
    const RegionKey key = (wait++)->first;
    if (is_wanted(key)) continue;
    viewer.waits.erase(key);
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
    if (viewer.gets_pieces() || !is_ready(viewer, key)) continue;
    const BitWriter gain = gain_of(viewer, key, previous);
    if (!can_afford(viewer, key, bytes_for(gain.size_bits()))) continue;
    change.append(gain);
    viewer.budget.spend(Budget::gains, bytes_for(gain.size_bits()));
    viewer.waits.erase(key);
    viewer.known.insert(std::ranges::lower_bound(viewer.known, key), key);
    reseat(viewer, key);
    gained.push_back(previous = key);
    if (const Region* region = world_.regions().find(key)) {
      for (const OwnerCount& owned : region->owners) meet(viewer, owned.owner);
    }
  }
  change.flag(false);
  viewer.view_differs = gained.size() < missing.size();
  viewer.stream_differs |= !gained.empty();
  if (!out.flag(!lost.empty() || !gained.empty())) return;
  out.append(change);
  totals_.view_bits += change.size_bits();
}

BitWriter Delivery::gain_of(const Viewer& viewer, const RegionKey& key, const RegionKey& previous) {
  BitWriter out;
  if (viewer.role == Viewer::Role::on_trial) return out;
  out.flag(true);
  write_region_key(out, key, previous);
  for (size_t side = 0; side < regions_around; ++side) {
    const ChunkKey chunk = key.beside(side).chunk();
    if (out.flag(world_.terrain().is_stored(chunk) && !protocol::holds_ground(viewer.known, chunk))) {
      write_chunk(out, world_.terrain().chunk(chunk));
    }
  }
  const auto [snapshot, added] = snapshots_.try_emplace({key, viewer.role});
  if (added) snapshot->second = protocol::write_region_snapshot(world_, key, viewer.budget.sixteenths(16));
  out.append(snapshot->second);
  return out;
}

}  // namespace myriad
