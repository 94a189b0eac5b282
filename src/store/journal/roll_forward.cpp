#include "store/journal/roll_forward.h"

namespace myriad {
namespace {

void each_decoded(WorldDatabase& database, const Game& game, Tick after, Tick through,
                  const std::function<void(JournalEntry)>& visit) {
  database.each_entry(after, through, [&](Tick tick, std::string_view bytes) {
    Result<JournalEntry> entry = read_entry(game, tick, bytes);
    if (!entry) database.damaged(entry.error());
    visit(std::move(*entry));
  });
}

}  // namespace

JournalEntry journaled(WorldDatabase& database, const Game& game, Tick tick) {
  JournalEntry found;
  each_decoded(database, game, tick - 1, tick, [&](JournalEntry entry) { found = std::move(entry); });
  return found;
}

void replay(WorldDatabase& database, Simulation& world, Tick through, RecentRequests& requests) {
  each_decoded(database, world.game(), world.tick(), through, [&](JournalEntry entry) {
    requests.add(entry.requests);
    world.advance(std::move(entry.inputs));
  });
}

}  // namespace myriad
