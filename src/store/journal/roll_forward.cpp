#include "store/journal/roll_forward.h"

#include <spdlog/spdlog.h>

#include "base/clock.h"

namespace myriad {
namespace {

constexpr std::chrono::seconds time_between_reports{2};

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
  const SteadyClock clock;
  const Clock::Time start = clock.now();
  const Tick first = world.tick();
  Clock::Time logged_at = start;
  each_decoded(database, world.game(), world.tick(), through, [&](JournalEntry entry) {
    requests.add(entry.requests);
    world.advance(std::move(entry.inputs));
    if (clock.now() - logged_at < time_between_reports) return;
    logged_at = clock.now();
    const double seconds_a_tick =
        std::chrono::duration<double>(logged_at - start).count() / static_cast<double>(world.tick() - first);
    spdlog::info("replayed {} of {} ticks; about {:.0f} s to go", world.tick() - first, through - first,
                 seconds_a_tick * static_cast<double>(through - world.tick()));
  });
}

}  // namespace myriad
