// The body of a streamed tick's packet: how what the player sees differs from what the client was last told. It has
// three parts, each after a flag and each arithmetic-coded.
//
//   state        new settings; records; the ground: see ground.h; and the player's own entities, where the client
//                predicts them: see own_entities.h. The client steps those on the way, whether or not the part is there
//   entities     everything else in sight: see entity_codec.h
//   details      names that those use for the first time, and the states of the player's own among them
#pragma once

#include <cstddef>

#include "protocol/map/packet.h"

namespace myriad::protocol {

// The places in the format, for the model that compresses it.
enum class Topic : uint8_t {
  settings,
  records,
  has_own_entities,
  // Own entities.
  next_message,
  sender,
  body,
  next_recipient,
  recipient,
  next_correction,
  corrected,
  pattern,
  correction,
  next_drop,
  drop,
  next_addition,
  addition,
  own_checksum,
  // The ground.
  next_chunk,
  chunk_key,
  next_tile,
  rows_down,
  column,
  same_state,
  state,
  // Entities.
  precision,
  next_entry,
  returns,
  remembered_index,
  same_owner,
  owner,
  id_form,
  id_gap,
  entry_kind,
  new_position,
  returning_position,
  new_attributes,
  returning_attributes,
  changed_attributes,
  next_pace,
  pace,
  next_wake,
  wake_gap,
  is_full,
  has_target,
  is_ranked,
  rank,
  is_killed,
  health,
  dies,
  exact_jump,
  velocity,
  checksum,
  // Details.
  names,
  own_states
};

// With whatever else both ends know that makes some values likelier.
template <class... Details>
constexpr BitContext about(Topic topic, Details... details) {
  BitContext context = subtopic(1, static_cast<size_t>(topic));
  ((context = subtopic(context, static_cast<size_t>(details))), ...);
  return context;
}

}  // namespace myriad::protocol
