// Which of what needs saying fits the budget, how it is written, and what is done when it is lost.
#include "replication/space/space_viewer.h"

namespace myriad {
namespace {

using protocol::SpaceEntry;

constexpr uint16_t ticks_put_off = 4;
constexpr uint32_t checks_a_second = 8;

int64_t likely_bytes(SpaceEntry type) {
  return type == SpaceEntry::arrival ? 26 : type == SpaceEntry::correction ? 8 : 2;
}

}  // namespace

void SpaceViewer::fit_budget() {
  const int64_t per_second = rates_.bytes_per_second;
  credit_bytes_ = std::min(credit_bytes_ + per_second / ticks_per_second_, per_second / 4);
  int64_t wanted = 0;
  for (const Due& due : due_) wanted += likely_bytes(due.type);
  if (wanted <= credit_bytes_) return;

  std::ranges::stable_sort(due_, std::greater<>(), &Due::urgency);
  int64_t left = credit_bytes_;
  std::erase_if(due_, [&](const Due& due) {
    left -= likely_bytes(due.type);
    if (left >= 0 || due.urgency == INT64_MAX) return false;
    waits_[due.handle] = std::min(waits_[due.handle], ticks_put_off);
    return true;
  });
}

void SpaceViewer::add_checks(Tick tick) {
  if (watches_.empty() || (tick + player_) % ticks_per_second_ != 0) return;
  for (uint32_t tried = 0; tried < std::min<size_t>(checks_a_second, watches_.size()); ++tried) {
    next_check_ = static_cast<uint32_t>((next_check_ + 1) % watches_.size());
    due_.push_back({next_check_, SpaceEntry::check});
  }
}

const protocol::Track* SpaceViewer::base_of(uint32_t handle) const {
  if (!watches_[handle].told) return nullptr;
  if (!link_.lossy()) return &watches_[handle].sent;
  const Baseline& baseline = baselines_[handle];
  const bool remembered = baseline.track && baseline.sends - baseline.sends_then < protocol::tracks_remembered;
  return remembered ? &*baseline.track : nullptr;
}

void SpaceViewer::send(const Radar& radar, const Due& due) {
  Watch& watch = watches_[due.handle];
  if (due.type == SpaceEntry::departure || due.type == SpaceEntry::death) {
    link_.entry(due.handle, due.type);
    link_.expect({.handle = due.handle});
    return;
  }
  const Tick tick = radar.sky().tick();
  const protocol::Track* base = base_of(due.handle);
  if (due.type == SpaceEntry::check && base == nullptr) return;
  BitWriter& out = link_.entry(due.handle, base == nullptr ? SpaceEntry::arrival : due.type);
  if (base != nullptr && link_.lossy()) out.number(tick - base->tick, protocol::base_age_order);
  if (due.type == SpaceEntry::check) return out.bits(base->hash(), protocol::check_bits);

  const Radar::Return& seen = radar[watch.body];
  if (base == nullptr) {
    out.flag(watch.told);
    if (out.flag(!seen.nameless)) out.bits(raw(seen.id), 64);
  }
  watch.sent = protocol::write_track(out, seen.track, base != nullptr ? *base : link_.last_arrival(), due.tolerance,
                                     seen.coasts);
  if (base == nullptr) link_.last_arrival() = watch.sent;
  if (!std::exchange(watch.told, true)) watch.first_sent_at = tick;
  watch.lost = false;
  link_.expect({due.handle, watch.id, watch.sent});
  if (link_.lossy()) baselines_[due.handle].unsettled.emplace_back(tick, ++baselines_[due.handle].sends);
}

void SpaceViewer::settle(const std::vector<SpaceLink::Fate>& fates) {
  for (const SpaceLink::Fate& fate : fates) {
    for (const SpaceLink::Sent& sent : fate.entries) {
      Watch& watch = watches_[sent.handle];
      if (sent.id == Id::none) {
        // Once the handle's next body has been sent, its arrival does the same work.
        if (!fate.arrived && !watch.told) due_.push_back({sent.handle, SpaceEntry::departure, 0, INT64_MAX});
        continue;
      }
      Baseline& baseline = baselines_[sent.handle];
      const uint64_t sends_then = baseline.unsettled.front().second;
      baseline.unsettled.erase(baseline.unsettled.begin());
      if (sent.id != watch.id || !watch.told || sent.track.tick < watch.first_sent_at) continue;
      if (fate.arrived) {
        baseline.track = sent.track;
        baseline.sends_then = sends_then;
      } else if (sent.track.tick == watch.sent.tick) {
        watch.lost = true;
      }
    }
  }
}

}  // namespace myriad
