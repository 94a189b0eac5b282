// One entity's whole state, apart from any region: what crosses a border, corrects a client or is saved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/mail/mail.h"

namespace myriad {

struct Game;

class EntityCopy {
 public:
  EntityCopy(size_t kind, uint32_t stride, const Head& row, std::span<const NearMessage> near_messages_sent = {})
      : near_messages(near_messages_sent.begin(), near_messages_sent.end()),
        kind_(kind),
        row_(reinterpret_cast<const std::byte*>(&row), reinterpret_cast<const std::byte*>(&row) + stride) {}

  size_t kind() const { return kind_; }
  // The state follows it, as in a region.
  const Head& head() const { return *reinterpret_cast<const Head*>(row_.data()); }
  Head& head() { return *reinterpret_cast<Head*>(row_.data()); }

  std::vector<NearMessage> near_messages;

 private:
  size_t kind_;
  std::vector<std::byte> row_;
};

inline bool stored_before(const EntityCopy& a, const EntityCopy& b) {
  return a.kind() != b.kind() ? a.kind() < b.kind() : a.head().id < b.head().id;
}

// The path of the first field in which two of one kind differ, or "messages".
std::optional<std::string> first_difference(const Game& game, const EntityCopy& a, const EntityCopy& b,
                                            Sight sight = Sight::everything);

}  // namespace myriad
