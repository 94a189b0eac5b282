#include "client/replica/space/space_state.h"

#include "protocol/space/packet.h"
#include "sim/save/state_codec.h"

namespace myriad {
namespace {

constexpr Tick longest_blend = 8;
constexpr size_t most_destroyed = 512;
// Further than any error of tracking: it has been moved, and should not be seen to slide there.
constexpr int64_t longest_position_error = kilometres(2);

}  // namespace

SpaceState::SpaceState(const Game& game, const Charter& charter, Tick opening)
    : game_(game),
      charter_(charter),
      opening_(opening),
      tick_(opening),
      ack_{.opening = opening},
      predictor_(game, charter.settings, opening) {}

std::optional<protocol::Ack> SpaceState::acknowledgement() const { return lossy_ ? std::optional(ack_) : std::nullopt; }

// False for a packet that has been overtaken, or that belongs to another opening.
bool SpaceState::read_header(BitReader& in) {
  lossy_ = in.flag();
  if (!lossy_) {
    ++tick_;
    return true;
  }
  const bool ours = in.bits(protocol::opening_bits) == opening_ % (Tick{1} << protocol::opening_bits);
  const uint64_t number = in.number(16);
  const Tick tick = opening_ + in.number_up_to(Tick{1} << 48U, 16);
  if (!in.ok() || !ours || number <= ack_.packet || tick < tick_) return false;
  const uint64_t gap = number - ack_.packet;
  ack_.earlier = gap > 64 || ack_.packet == 0 ? 0 : (ack_.earlier << 1U | 1U) << (gap - 1);
  ack_.packet = number;
  tick_ = tick;
  return true;
}

SpaceState::Checksums SpaceState::receive(BitReader& in) {
  Checksums checksums;
  if (!read_header(in)) return checksums;
  if (in.flag()) read_followed(in);
  if (!in.ok()) return checksums;
  predictor_.catch_up(tick_);
  last_arrival_ = {.tick = tick_};
  for (uint64_t handle = 0; in.flag();) {
    handle += in.number_up_to(protocol::most_tracks, protocol::handle_gap_order);
    if (handle >= protocol::most_tracks) in.fail("a handle is out of range");
    if (!in.ok()) break;
    if (handle >= bodies_.size()) bodies_.resize(static_cast<size_t>(handle) + 1);
    read_entry(in, static_cast<uint32_t>(handle), checksums);
  }
  in.finish();
  return checksums;
}

void SpaceState::read_followed(BitReader& in) {
  if (!in.flag()) return predictor_.lose_body();
  std::optional<EntityCopy> state;
  if (in.flag()) {
    state = predictor_.confirmed();
  } else if (const auto kind = static_cast<size_t>(in.number_up_to(game_.kinds.size() - 1));
             game_.kinds[kind].has_body) {
    state = blank_entity(game_, kind);
    state->head().id = Id{in.bits(64)};
  }
  if (!state) return in.fail("the followed body is of no known kind");
  protocol::read_followed(in, game_.kinds[state->kind()], state->head(), tick_ - predictor_.confirmed_at());
  if (!in.ok()) return;
  predictor_.confirm(std::move(*state), tick_);
}

const protocol::Track* SpaceState::read_base(BitReader& in, Body& body) const {
  if (lossy_) {
    const auto base =
        std::ranges::find(body.tracks, tick_ - in.number(protocol::base_age_order), &protocol::Track::tick);
    body.tracks.erase(body.tracks.begin(), base);
  }
  if (body.tracks.empty()) in.fail("a track has no base");
  return in.ok() ? &body.tracks.front() : nullptr;
}

void SpaceState::read_entry(BitReader& in, uint32_t handle, Checksums& checksums) {
  using protocol::SpaceEntry;
  Body& body = bodies_[handle];
  const auto type = static_cast<SpaceEntry>(in.number_up_to(static_cast<uint64_t>(SpaceEntry::check)));
  if (type == SpaceEntry::arrival) return read_arrival(in, handle);
  if (type == SpaceEntry::departure || type == SpaceEntry::death) {
    if (type == SpaceEntry::death && body.present) {
      ++deaths_;
      if (destroyed_.size() < most_destroyed) destroyed_.push_back(body);
    }
    return remove(handle);
  }
  const protocol::Track* base = read_base(in, body);
  if (base == nullptr) return;
  if (type == SpaceEntry::correction) return set_track(body, protocol::read_track(in, *base, tick_), true);
  ++checksums.count;
  if (in.bits(protocol::check_bits) != base->hash() % (uint64_t{1} << protocol::check_bits)) ++checksums.failed;
}

void SpaceState::read_arrival(BitReader& in, uint32_t handle) {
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
  set_track(body, last_arrival_, same);
}

void SpaceState::remove(uint32_t handle) {
  Body& body = bodies_[handle];
  if (!std::exchange(body.present, false)) return;
  handles_.erase(body.id);
  --size_;
}

void SpaceState::set_track(Body& body, const protocol::Track& track, bool smoothly) {
  const Pose before = smoothly ? pose_of(body) : Pose();
  body.blend_ticks =
      smoothly ? static_cast<int64_t>(std::clamp<Tick>(track.tick - body.track().tick, 1, longest_blend)) : 0;
  if (!lossy_) body.tracks.clear();
  if (body.tracks.size() > protocol::tracks_remembered) body.tracks.erase(body.tracks.begin());
  body.tracks.push_back(track);
  body.corrected_at = 0;
  ++body.corrections;
  if (!smoothly) return;
  const Pose after = pose_of(body);
  if (!within(before.at, after.at, longest_position_error)) return;
  body.position_error = before.at - after.at;
  body.facing_error = before.facing * after.facing.inverse();
  body.corrected_at = sky().tick();
}

SpaceState::Pose SpaceState::pose_of(const Body& body) const {
  const protocol::Track& track = body.track();
  const Tick now = sky().tick();
  Pose pose = {sky().frame(track.traits.frame).at + track.at_tick(now), track.facing_at(now)};
  const int64_t left = body.blend_ticks - 1 - static_cast<int64_t>(now - body.corrected_at);
  if (body.corrected_at == 0 || left <= 0 || left >= body.blend_ticks) return pose;
  pose.at += body.position_error * left / body.blend_ticks;
  pose.facing = fraction_of(body.facing_error, unit_one * left / body.blend_ticks) * pose.facing;
  return pose;
}

}  // namespace myriad
