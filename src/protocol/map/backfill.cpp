#include "protocol/map/backfill.h"

#include "protocol/session/frames.h"

namespace myriad::protocol {
namespace {

constexpr size_t length_bytes = 4;

}  // namespace

std::string backfill_frame(const BackfillFragment& fragment) {
  BitWriter out;
  write_frame_kind(out, Frame::backfill);
  out.bits(static_cast<uint64_t>(fragment.step), 2);
  out.text(fragment.bytes);
  return out.take();
}

BackfillFragment read_backfill_fragment(BitReader& in) {
  BackfillFragment fragment = {static_cast<BackfillFragment::Step>(in.bits(2)), in.text(most_backfill_bytes)};
  in.finish();
  return fragment;
}

void FrameQueue::add_frame(std::string_view frame) {
  BitWriter length;
  length.bits(frame.size(), 8 * length_bytes);
  bytes_.append(length.take()).append(frame);
}

std::string FrameQueue::take_bytes(size_t most) {
  std::string taken = bytes_.substr(0, most);
  bytes_.erase(0, most);
  return taken;
}

std::optional<std::string> FrameQueue::take_frame() {
  if (size() < length_bytes) return std::nullopt;
  const auto length = static_cast<size_t>(BitReader(bytes_).bits(8 * length_bytes));
  if (size() - length_bytes < length) return std::nullopt;
  return take_bytes(length_bytes + length).substr(length_bytes);
}

}  // namespace myriad::protocol
