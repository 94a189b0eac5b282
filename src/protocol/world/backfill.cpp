#include "protocol/world/backfill.h"

#include "protocol/session/frames.h"

namespace myriad::protocol {
namespace {

constexpr size_t length_bytes = 4;

}  // namespace

std::string piece_frame(const Piece& piece) {
  BitWriter out;
  write_frame_kind(out, Frame::piece);
  out.bits(static_cast<uint64_t>(piece.step), 2);
  out.text(piece.bytes);
  return out.take();
}

Piece read_piece(BitReader& in) {
  Piece piece = {static_cast<Piece::Step>(in.bits(2)), in.text(most_backlog_bytes)};
  in.finish();
  return piece;
}

void Backlog::add_frame(std::string_view frame) {
  BitWriter length;
  length.bits(frame.size(), 8 * length_bytes);
  bytes_.append(length.take()).append(frame);
}

std::string Backlog::take_bytes(size_t most) {
  std::string taken = bytes_.substr(0, most);
  bytes_.erase(0, most);
  return taken;
}

std::optional<std::string> Backlog::take_frame() {
  if (size() < length_bytes) return std::nullopt;
  const auto length = static_cast<size_t>(BitReader(bytes_).bits(8 * length_bytes));
  if (size() - length_bytes < length) return std::nullopt;
  return take_bytes(length_bytes + length).substr(length_bytes);
}

}  // namespace myriad::protocol
