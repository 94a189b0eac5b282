// A backfill: predicted packets that do not fit the budget, queued and sent a fragment at a time while the client is
// streamed. They go on from its last predicted packet; or, after a fragment that is `first`, from that tick and no
// known region. With the last they have drawn level, and the stream ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "schema/bits.h"

namespace myriad::protocol {

inline constexpr size_t most_backfill_bytes = size_t{4} << 20U;

struct BackfillFragment {
  enum class Step : uint8_t { first, more, last, abandoned };

  Step step = Step::more;
  std::string bytes;  // Of a FrameQueue.
};

std::string backfill_frame(const BackfillFragment& fragment);
// After the frame's kind.
BackfillFragment read_backfill_fragment(BitReader& in);

// Packets' bodies end to end, each after its length in four bytes, lowest first.
class FrameQueue {
 public:
  size_t size() const { return bytes_.size(); }

  void add_frame(std::string_view frame);
  std::string take_bytes(size_t most);

  void add_bytes(std::string_view bytes) { bytes_ += bytes; }
  // None until the whole of it is there.
  std::optional<std::string> take_frame();

 private:
  std::string bytes_;
};

}  // namespace myriad::protocol
