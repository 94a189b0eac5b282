#include "client/replica/space_replica.h"

#include "protocol/space/packet.h"
#include "sim/save/state_codec.h"

namespace myriad {
namespace {

constexpr Tick longest_blend = 8;
constexpr size_t most_wrecks = 512;
// Further than any error of tracking: it has been moved, and should not be seen to slide there.
constexpr int64_t longest_slip = kilometres(2);

}  // namespace

SpaceReplica::SpaceReplica(const Game& game, const Charter& charter, Tick opening)
    : game_(game),
      charter_(charter),
      opening_(opening),
      tick_(opening),
      heard_{.opening = opening},
      pilot_(game, charter.settings, opening) {}

std::optional<protocol::Ack> SpaceReplica::acknowledgement() const {
  return lossy_ ? std::optional(heard_) : std::nullopt;
}

// False for a packet that has been overtaken, or that belongs to another opening.
bool SpaceReplica::read_heading(BitReader& in) {
  lossy_ = in.flag();
  if (!lossy_) {
    ++tick_;
    return true;
  }
  const bool ours = in.bits(protocol::opening_bits) == opening_ % (Tick{1} << protocol::opening_bits);
  const uint64_t number = in.number(16);
  const Tick tick = opening_ + in.number_up_to(Tick{1} << 48U, 16);
  if (!in.ok() || !ours || number <= heard_.packet || tick < tick_) return false;
  const uint64_t gap = number - heard_.packet;
  heard_.earlier = gap > 64 || heard_.packet == 0 ? 0 : (heard_.earlier << 1U | 1U) << (gap - 1);
  heard_.packet = number;
  tick_ = tick;
  return true;
}

SpaceReplica::Checked SpaceReplica::receive(BitReader& in) {
  Checked checked;
  if (!read_heading(in)) return checked;
  if (in.flag()) read_followed(in);
  if (!in.ok()) return checked;
  pilot_.catch_up(tick_);
  last_arrival_ = {.tick = tick_};
  for (uint64_t handle = 0; in.flag();) {
    handle += in.number_up_to(protocol::most_tracks, protocol::handle_gap_order);
    if (handle >= protocol::most_tracks) in.fail("a handle is out of range");
    if (!in.ok()) break;
    if (handle >= bodies_.size()) bodies_.resize(static_cast<size_t>(handle) + 1);
    read_entry(in, static_cast<uint32_t>(handle), checked);
  }
  in.finish();
  return checked;
}

void SpaceReplica::read_followed(BitReader& in) {
  if (!in.flag()) return pilot_.lose_body();
  std::optional<EntityCopy> state;
  if (in.flag()) {
    state = pilot_.confirmed();
  } else if (const auto kind = static_cast<size_t>(in.number_up_to(game_.kinds.size() - 1));
             game_.kinds[kind].has_body) {
    state = blank_entity(game_, kind);
    state->head().id = Id{in.bits(64)};
  }
  if (!state) return in.fail("the followed body is of no known kind");
  protocol::read_followed(in, game_.kinds[state->kind()], state->head(), tick_ - pilot_.confirmed_at());
  if (!in.ok()) return;
  pilot_.confirm(std::move(*state), tick_);
}

const protocol::Track* SpaceReplica::read_base(BitReader& in, Body& body) const {
  if (lossy_) {
    const auto base =
        std::ranges::find(body.tracks, tick_ - in.number(protocol::base_age_order), &protocol::Track::tick);
    body.tracks.erase(body.tracks.begin(), base);
  }
  if (body.tracks.empty()) in.fail("a track has no base");
  return in.ok() ? &body.tracks.front() : nullptr;
}

void SpaceReplica::read_entry(BitReader& in, uint32_t handle, Checked& checked) {
  using protocol::SpaceEntry;
  Body& body = bodies_[handle];
  const auto type = static_cast<SpaceEntry>(in.number_up_to(static_cast<uint64_t>(SpaceEntry::check)));
  if (type == SpaceEntry::arrival) return read_arrival(in, handle);
  if (type == SpaceEntry::departure || type == SpaceEntry::death) {
    if (type == SpaceEntry::death && body.present) {
      ++deaths_;
      if (wrecks_.size() < most_wrecks) wrecks_.push_back(body);
    }
    return remove(handle);
  }
  const protocol::Track* base = read_base(in, body);
  if (base == nullptr) return;
  if (type == SpaceEntry::correction) return adopt(body, protocol::read_track(in, *base, tick_), true);
  ++checked.count;
  if (in.bits(protocol::check_bits) != base->hash() % (uint64_t{1} << protocol::check_bits)) ++checked.failed;
}

void SpaceReplica::read_arrival(BitReader& in, uint32_t handle) {
  const bool repeated = in.flag();
  const Id id = in.flag() ? Id{in.bits(64)} : Id::none;
  last_arrival_ = protocol::read_track(in, last_arrival_, tick_);
  Body& body = bodies_[handle];
  const bool same = repeated && body.present && body.id == id;
  if (!same) {
    remove(handle);
    // Its departure from another handle may have been lost.
    if (const auto held = handles_.find(id); held != handles_.end()) remove(held->second);
    if (id != Id::none) handles_[id] = handle;
    body = {.id = id, .present = true, .tracks = std::move(body.tracks)};
    ++size_;
  }
  adopt(body, last_arrival_, same);
}

void SpaceReplica::remove(uint32_t handle) {
  Body& body = bodies_[handle];
  if (!std::exchange(body.present, false)) return;
  handles_.erase(body.id);
  --size_;
}

void SpaceReplica::adopt(Body& body, const protocol::Track& track, bool smoothly) {
  const Pose before = smoothly ? pose_of(body) : Pose();
  body.blend_ticks =
      smoothly ? static_cast<int64_t>(std::clamp<Tick>(track.tick - body.track().tick, 1, longest_blend)) : 0;
  if (!lossy_) body.tracks.clear();
  if (body.tracks.size() > protocol::tracks_remembered) body.tracks.erase(body.tracks.begin());
  body.tracks.push_back(track);
  body.slipped_at = 0;
  ++body.corrections;
  if (!smoothly) return;
  const Pose after = pose_of(body);
  if (!within(before.at, after.at, longest_slip)) return;
  body.slip = before.at - after.at;
  body.twist = before.facing * after.facing.inverse();
  body.slipped_at = sky().tick();
}

SpaceReplica::Pose SpaceReplica::pose_of(const Body& body) const {
  const protocol::Track& track = body.track();
  const Tick now = sky().tick();
  Pose pose = {sky().frame(track.traits.frame).at + track.at_tick(now), track.facing_at(now)};
  const int64_t left = body.blend_ticks - 1 - static_cast<int64_t>(now - body.slipped_at);
  if (body.slipped_at == 0 || left <= 0 || left >= body.blend_ticks) return pose;
  pose.at += body.slip * left / body.blend_ticks;
  pose.facing = part_of(body.twist, unit_one * left / body.blend_ticks) * pose.facing;
  return pose;
}

}  // namespace myriad
