#include "replication/map/predicted/known_records.h"

#include <utility>

#include "schema/binary.h"

namespace myriad {

void KnownRecords::add(Player player) {
  if (players_.insert(player).second && world_.records().contains(player)) unsent_.push_back(player);
}

void KnownRecords::write_new(BitWriter& out) {
  for (const Player player : std::exchange(unsent_, {})) {
    const auto record = world_.records().find(player);
    if (record == world_.records().end()) continue;
    const Type& type = *world_.game().services[*world_.game().record_service].type;
    Coding coding;
    out.flag(true);
    out.number(player, 4);
    write_value(out, type, record->second, type.blank, coding);
  }
  out.flag(false);
}

}  // namespace myriad
