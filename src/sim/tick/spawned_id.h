// The id of something that a rule spawns. See docs/architecture.md#ids.
#pragma once

#include <cstdint>

#include "sim/mail/mail.h"

namespace myriad {

// With a key, nobody who lacks it can tell from the id when it was made, or beside which others. With zero, it is
// `derive_id`'s.
Id spawned_id(uint64_t key, Id creator, Tick tick, uint32_t ordinal);

// An input that gives the world this key.
Input id_key_input(uint64_t key);
// Takes any such inputs out of a tick's, and returns the key from then on.
uint64_t take_id_key(std::vector<Input>& inputs, uint64_t present_key);

}  // namespace myriad
