// One packet of a tick in space. After the frame's kind:
//
//   lossy?      if so, the low bits of the opening's tick, the packet's number and its tick; if not, it is the next
//   tick followed?   the exact state of the body that the camera follows, or that there is none entries     by handle:
//   a correction, an arrival, a departure, a death, or a check of a track that is held
//
// On a reliable link a correction's base is the last track sent. On a lossy one it is the last that was acknowledged,
// named by its age; each packet then stands alone, and one that has been overtaken is dropped.
#pragma once

#include <cstddef>
#include <cstdint>

namespace myriad::protocol {

enum class SpaceEntry : uint8_t { correction, arrival, departure, death, check };

inline constexpr size_t most_tracks = size_t{1} << 16U;
// No entry is begun past this, which keeps a lossy packet within `most_lossy_bytes`.
inline constexpr size_t full_packet_bytes = 950;
inline constexpr size_t most_lossy_bytes = 1100;
// A client keeps this many tracks for a handle, so a base is used only while fewer have been sent since.
inline constexpr size_t tracks_remembered = 32;
inline constexpr int opening_bits = 16;
inline constexpr int check_bits = 16;
inline constexpr int handle_gap_order = 5;
inline constexpr int base_age_order = 4;

}  // namespace myriad::protocol
