#include "sim/storage/entity_copy.h"

#include <algorithm>
#include <cstring>

#include "myriad/game.h"
#include "schema/inspect.h"

namespace myriad {

std::optional<std::string> first_difference(const Game& game, const EntityCopy& a, const EntityCopy& b, Sight sight) {
  const Type& type = *game.kinds[a.kind()].type;
  // Rows that are equal may still differ in their padding.
  if (std::memcmp(&a.head(), &b.head(), game.kinds[a.kind()].stride) != 0) {
    if (!same_value(type, state_of(a.head()), state_of(b.head()), sight))
      return first_difference(type, state_of(a.head()), state_of(b.head()), sight);
    if (auto field = first_difference(type_of<Head>(), &a.head(), &b.head())) return "head." + *field;
  }
  const auto same_message = [&](const NearMessage& one, const NearMessage& other) {
    return one.to == other.to && one.due == other.due && one.at == other.at && one.owner == other.owner &&
           &one.body.type() == &other.body.type() &&
           same_value(one.body.type(), one.body.data(), other.body.data(), sight);
  };
  if (!std::ranges::equal(a.near_messages, b.near_messages, same_message)) return "messages";
  return std::nullopt;
}

}  // namespace myriad
