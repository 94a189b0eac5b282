#include "replication/space/space_packet_writer.h"

#include <utility>

#include "protocol/session/frames.h"

namespace myriad {
namespace {

constexpr size_t most_in_flight = 128;

}  // namespace

BitWriter& SpacePacketWriter::begin(Tick tick) {
  tick_ = tick;
  open_packet();
  return out_;
}

void SpacePacketWriter::open_packet() {
  last_handle_ = 0;
  last_arrival_ = {.tick = tick_};
  protocol::write_frame_kind(out_, protocol::Frame::space);
  if (!out_.flag(lossy_)) return;
  out_.bits(opening_, protocol::opening_bits);
  out_.number(first_in_flight_ + in_flight_.size(), 16);
  out_.number(tick_ - opening_, 16);
  in_flight_.emplace_back();
}

void SpacePacketWriter::close_packet() {
  out_.flag(false);
  packets_.push_back(out_.take());
}

BitWriter& SpacePacketWriter::entry(uint32_t handle, protocol::SpaceEntry type) {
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

void SpacePacketWriter::record_sent(const SentEntry& sent) {
  if (lossy_) in_flight_.back().push_back(sent);
}

std::vector<std::string> SpacePacketWriter::finish() {
  close_packet();
  return std::exchange(packets_, {});
}

std::vector<SpacePacketWriter::Outcome> SpacePacketWriter::acknowledge(const protocol::Ack& ack) {
  std::vector<Outcome> outcomes;
  if (ack.opening != opening_ || ack.packet >= first_in_flight_ + in_flight_.size()) return outcomes;
  for (; first_in_flight_ <= ack.packet; ++first_in_flight_) {
    const uint64_t before = ack.packet - first_in_flight_;
    const bool arrived = before == 0 || (before <= 64 && (ack.earlier >> (before - 1) & 1U) != 0);
    outcomes.push_back({arrived, std::move(in_flight_.front())});
    in_flight_.pop_front();
  }
  return outcomes;
}

std::vector<SpacePacketWriter::Outcome> SpacePacketWriter::expire() {
  std::vector<Outcome> outcomes;
  for (; in_flight_.size() > most_in_flight; ++first_in_flight_) {
    outcomes.push_back({false, std::move(in_flight_.front())});
    in_flight_.pop_front();
  }
  return outcomes;
}

}  // namespace myriad
