#include "store/journal/roll_forward.h"

namespace myriad {
namespace {

void each_decoded(WorldDatabase& archive, const Game& game, Tick after, Tick through,
                  const std::function<void(Entry)>& visit) {
  archive.each_entry(after, through, [&](Tick tick, std::string_view bytes) {
    Result<Entry> entry = read_entry(game, tick, bytes);
    if (!entry) archive.damaged(entry.error());
    visit(std::move(*entry));
  });
}

}  // namespace

Entry journaled(WorldDatabase& archive, const Game& game, Tick tick) {
  Entry found;
  each_decoded(archive, game, tick - 1, tick, [&](Entry entry) { found = std::move(entry); });
  return found;
}

void replay(WorldDatabase& archive, World& world, Tick through, RecentRequests& marks) {
  each_decoded(archive, world.game(), world.tick(), through, [&](Entry entry) {
    marks.add(entry.marks);
    world.advance(std::move(entry.inputs));
  });
}

}  // namespace myriad
