#include "replication/space/space_link.h"

#include <utility>

#include "protocol/session/frames.h"

namespace myriad {
namespace {

constexpr size_t most_in_flight = 128;

}  // namespace

BitWriter& SpaceLink::begin(Tick tick) {
  tick_ = tick;
  open_packet();
  return out_;
}

void SpaceLink::open_packet() {
  last_handle_ = 0;
  last_arrival_ = {.tick = tick_};
  protocol::write_frame_kind(out_, protocol::Frame::space);
  if (!out_.flag(lossy_)) return;
  out_.bits(opening_, protocol::opening_bits);
  out_.number(first_in_flight_ + in_flight_.size(), 16);
  out_.number(tick_ - opening_, 16);
  in_flight_.emplace_back();
}

void SpaceLink::close_packet() {
  out_.flag(false);
  packets_.push_back(out_.take());
}

BitWriter& SpaceLink::entry(uint32_t handle, protocol::SpaceEntry type) {
  if (lossy_ && out_.size_bits() > 8 * protocol::full_packet_bytes) {
    close_packet();
    open_packet();
    out_.flag(false);
  }
  out_.flag(true);
  out_.number(handle - std::exchange(last_handle_, handle), protocol::handle_gap_order);
  out_.number(static_cast<uint64_t>(type));
  return out_;
}

void SpaceLink::expect(const Sent& sent) {
  if (lossy_) in_flight_.back().push_back(sent);
}

std::vector<std::string> SpaceLink::finish() {
  close_packet();
  return std::exchange(packets_, {});
}

std::vector<SpaceLink::Fate> SpaceLink::hear(const protocol::Ack& heard) {
  std::vector<Fate> fates;
  if (heard.opening != opening_ || heard.packet >= first_in_flight_ + in_flight_.size()) return fates;
  for (; first_in_flight_ <= heard.packet; ++first_in_flight_) {
    const uint64_t before = heard.packet - first_in_flight_;
    const bool arrived = before == 0 || (before <= 64 && (heard.earlier >> (before - 1) & 1U) != 0);
    fates.push_back({arrived, std::move(in_flight_.front())});
    in_flight_.pop_front();
  }
  return fates;
}

std::vector<SpaceLink::Fate> SpaceLink::give_up() {
  std::vector<Fate> fates;
  for (; in_flight_.size() > most_in_flight; ++first_in_flight_) {
    fates.push_back({false, std::move(in_flight_.front())});
    in_flight_.pop_front();
  }
  return fates;
}

}  // namespace myriad
