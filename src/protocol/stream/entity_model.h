// What both ends have learnt from one client's stream so far, and code the next packet with.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "protocol/stream/entity_table.h"
#include "schema/compression.h"

namespace myriad::protocol {

namespace detail {
template <size_t Size, size_t... Rest>
struct TallyArray {
  using Type = std::array<typename TallyArray<Rest...>::Type, Size>;
};
template <size_t Size>
struct TallyArray<Size> {
  using Type = std::array<Tally, Size>;
};
}  // namespace detail

template <size_t... Sizes>
using Tallies = typename detail::TallyArray<Sizes...>::Type;

struct EntityModel {
  struct Kind {
    int32_t pace = 0;  // How far one walks in a tick. No picture of one should move much faster.
    uint8_t strike_gap = 0;
    // As the last of them entered: another player's, and the viewer's own.
    std::array<Attributes, 2> newest = {};
  };
  // The last of its entities that entered.
  struct Owner {
    Id id = Id::none;
    Point at;
  };

  Kind& kind(uint32_t name) {
    const size_t index = name % most_names;
    if (index >= kinds.size()) kinds.resize(index + 1);
    return kinds[index];
  }

  std::vector<Kind> kinds;
  std::unordered_map<Player, Owner> owners;
  Player last_owner = 0;
  Point last_entry;
  Precision precision;
  Handle resume_at = 0;  // Where the last packet ran out of room.

  // The flags that most entities have on most ticks. entity_codec.cpp says what each dimension is. The rest of a packet
  // is coded with the channel's `BitModel`.
  Tallies<3, 4, 4, 3> has_event;
  Tallies<3, 4, 3> retargets;
  Tallies<2, 4, 2> strikes;
  Tallies<6, 2> is_hurt;
  Tallies<2, 2> is_restyled;
  Tallies<3> goes;
  Tallies<5, 6, 4, 4> has_keyframe;
  Tallies<5, 3, 2, 4> keyframe_form;
  Tallies<5, directions, 3, directions - 1> direction;
};

}  // namespace myriad::protocol
