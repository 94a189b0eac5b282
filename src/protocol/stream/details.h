// What follows the entities in a streamed packet: the names that they use for the first time, and the states of the
// player's own, from which a script can play.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "myriad/game.h"
#include "protocol/stream/entity_codec.h"

namespace myriad::protocol {

// Each end has one, for as long as the stream lasts.
class DetailCodec {
 public:
  DetailCodec(const Game& game, Player player) : game_(game), player_(player), newest_(game.kinds.size()) {}

  // The first is empty.
  const std::vector<std::string>& names() const { return names_; }
  // For one of the player's own entities. It has no ids or positions, and may be out of date but for its activity.
  const Value& state_of(Handle handle) const;

  // A writer numbers a name at once, and writes it with the next details.
  uint32_t add_name(std::string_view name);
  // `next_state(handle, state_of(handle))` gives the state to send, or nothing. False if there was nothing to write.
  bool write(BitWriter& out, const EntityTable& table, const EntityNews& news,
             const std::function<Value(Handle, const Value&)>& next_state);
  void read(BitReader& in, const EntityTable& table, const EntityNews& news);
  // Call before either, or instead of `read` when there are no details.
  void forget_states_of(const EntityNews& news);

 private:
  std::vector<Handle> own_among(const EntityTable& table, const EntityNews& news) const;
  const void* base_for(Handle handle, size_t kind) const;
  void keep(Handle handle, size_t kind, Value state);

  const Game& game_;
  Player player_;
  std::vector<std::string> names_ = {""};
  size_t names_written_ = 1;
  std::unordered_map<Handle, Value> states_;
  std::vector<Value> newest_;  // By kind: the state of the last that entered.
};

}  // namespace myriad::protocol
