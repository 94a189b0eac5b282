#include "replication/space/space_viewer.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace myriad {

namespace {

using protocol::SpaceEntry;

constexpr Tick ticks_between_searches = 15;
constexpr uint16_t ticks_put_off = 4;
constexpr uint32_t checks_a_second = 8;

int64_t likely_bytes(SpaceEntry type) {
  return type == SpaceEntry::arrival ? 26 : type == SpaceEntry::correction ? 8 : 2;
}

}  // namespace

SpaceViewer::SpaceViewer(const Simulation& world, Player player, bool lossy, const StreamRates& rates)
    : player_(player),
      bytes_per_second_(rates.bytes_per_second),
      ticks_per_second_(static_cast<uint32_t>(world.game().ticks_per_second)),
      camera_(player),
      detail_(rates, ticks_per_second_),
      tracked_(ticks_per_second_),
      writer_(lossy, world.tick()) {}

void SpaceViewer::reset(Tick tick) {
  camera_.reset();
  tracked_ = TrackedBodies(ticks_per_second_);
  writer_ = SpacePacketWriter(writer_.lossy(), tick);
  baselines_ = {};
  pending_.clear();
}

std::vector<std::string> SpaceViewer::packets(const Simulation& world, const BodyTable& bodies, size_t most_tracked) {
  apply(writer_.expire());
  camera_.update(world, bodies.sky(), writer_.lossy(), writer_.begin(world.tick()));
  find_pending(bodies, world.tick(), most_tracked);
  fit_budget();
  add_checks(world.tick());
  std::ranges::stable_sort(pending_, {}, &PendingEntry::handle);
  for (const PendingEntry& entry : pending_) send(bodies, entry);
  pending_.clear();
  std::vector<std::string> sent = writer_.finish();
  for (const std::string& packet : sent) credit_bytes_ -= std::ssize(packet);
  return sent;
}

void SpaceViewer::find_pending(const BodyTable& bodies, Tick tick, size_t most_tracked) {
  const TrackedBodies::View view = {bodies, camera_, detail_, player_, most_tracked};
  if (camera_.is_active()) {
    if (camera_.take_jumped() || (tick + player_) % ticks_between_searches == 0) {
      tracked_.search_all(view);
    } else {
      tracked_.search_new(view);
    }
  }
  tracked_.examine_due(view, pending_);
}

void SpaceViewer::fit_budget() {
  const int64_t per_second = bytes_per_second_;
  credit_bytes_ = std::min(credit_bytes_ + per_second / ticks_per_second_, per_second / 4);
  int64_t wanted = 0;
  for (const PendingEntry& entry : pending_) wanted += likely_bytes(entry.type);
  if (wanted <= credit_bytes_) return;

  std::ranges::stable_sort(pending_, std::greater<>(), &PendingEntry::priority);
  int64_t left = credit_bytes_;
  std::erase_if(pending_, [&](const PendingEntry& entry) {
    left -= likely_bytes(entry.type);
    if (left >= 0 || entry.priority == PendingEntry::mandatory) return false;
    tracked_.examine_within(entry.handle, ticks_put_off);
    return true;
  });
}

void SpaceViewer::add_checks(Tick tick) {
  const size_t handles = tracked_.handle_count();
  if (handles == 0 || (tick + player_) % ticks_per_second_ != 0) return;
  for (uint32_t tried = 0; tried < std::min<size_t>(checks_a_second, handles); ++tried) {
    next_check_ = static_cast<uint32_t>((next_check_ + 1) % handles);
    pending_.push_back({next_check_, SpaceEntry::check});
  }
}

const protocol::Track* SpaceViewer::baseline_of(uint32_t handle) const {
  if (!tracked_[handle].announced) return nullptr;
  return writer_.lossy() ? baselines_.find(handle) : &tracked_[handle].sent;
}

void SpaceViewer::send(const BodyTable& bodies, const PendingEntry& entry) {
  if (entry.type == SpaceEntry::departure || entry.type == SpaceEntry::death) {
    writer_.entry(entry.handle, entry.type);
    writer_.record_sent({.handle = entry.handle});
    return;
  }
  const Tick tick = bodies.sky().tick();
  const protocol::Track* base = baseline_of(entry.handle);
  if (entry.type == SpaceEntry::check && base == nullptr) return;
  BitWriter& out = writer_.entry(entry.handle, base == nullptr ? SpaceEntry::arrival : entry.type);
  if (base != nullptr && writer_.lossy()) out.number(tick - base->tick, protocol::base_age_order);
  if (entry.type == SpaceEntry::check) return out.bits(base->hash(), protocol::check_bits);

  TrackedBody& tracked = tracked_[entry.handle];
  const BodyTable::Entry& body = bodies[tracked.index];
  if (base == nullptr) {
    out.flag(tracked.announced);
    if (out.flag(!body.anonymous)) out.bits(raw(body.id), 64);
  }
  tracked.sent = protocol::write_track(out, body.track, base != nullptr ? *base : writer_.last_arrival(),
                                       entry.tolerance, body.coasts);
  if (base == nullptr) writer_.last_arrival() = tracked.sent;
  const bool is_first = !std::exchange(tracked.announced, true);
  if (is_first) tracked.first_sent_at = tick;
  tracked.lost = false;
  tracked.angle_due_at = 0;
  writer_.record_sent({entry.handle, tracked.id, tracked.sent});
  if (writer_.lossy()) baselines_.on_sent(entry.handle, is_first);
}

void SpaceViewer::apply(const std::vector<SpacePacketWriter::Outcome>& outcomes) {
  for (const auto& [arrived, entries] : outcomes) {
    for (const SpacePacketWriter::SentEntry& sent : entries) {
      TrackedBody& tracked = tracked_[sent.handle];
      if (sent.id == Id::none) {
        // Once the handle's next body has been sent, its arrival does the same work.
        if (!arrived && !tracked.announced)
          pending_.push_back({sent.handle, SpaceEntry::departure, 0, PendingEntry::mandatory});
        continue;
      }
      const bool is_current = sent.id == tracked.id && tracked.announced && sent.track.tick >= tracked.first_sent_at;
      if (is_current && arrived) {
        baselines_.on_acknowledged(sent.handle, sent.track);
      } else {
        baselines_.discard_oldest(sent.handle);
        if (is_current && sent.track.tick == tracked.sent.tick) tracked.lost = true;
      }
    }
  }
}

}  // namespace myriad
