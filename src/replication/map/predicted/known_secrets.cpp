#include "replication/map/predicted/known_secrets.h"

#include <algorithm>
#include <utility>

namespace myriad {

KnownSecrets::KnownSecrets(const Game& game, Player player)
    : game_(game),
      player_(player),
      game_has_any_(std::ranges::any_of(game.kinds, [](const Kind& kind) { return kind.type->has_secrets; })) {}

void KnownSecrets::write_changed(BitWriter& out, const RegionState& region, Coding& coding) {
  std::map<Id, uint64_t>& hashes = hashes_[region.key];
  const std::map<Id, uint64_t> sent = std::exchange(hashes, {});
  for (size_t kind = 0; kind < game_.kinds.size(); ++kind) {
    const Type& type = *game_.kinds[kind].type;
    const Rows& rows = region.tables[kind].rows;
    for (uint32_t rank = 0; type.has_secrets && rank < rows.size(); ++rank) {
      const Head& row = rows[rank];
      if (row.owner != player_) continue;
      const uint64_t hash = hashes[row.id] = hash_value(type, state_of(row), Sight::secrets_only);
      if (const auto last = sent.find(row.id); last != sent.end() && last->second == hash) continue;
      out.flag(true);
      write_id(out, row.id, coding);
      out.number(kind);
      write_value(out, type, state_of(row), type.blank, coding);
    }
  }
}

}  // namespace myriad
