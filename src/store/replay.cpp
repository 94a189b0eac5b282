#include "store/replay.h"

#include <spdlog/spdlog.h>

#include "store/crash.h"

namespace myriad {
namespace {

void each_decoded(Archive& archive, const Game& game, Tick after, Tick through,
                  const std::function<void(Entry)>& visit) {
  archive.each_entry(after, through, [&](Tick tick, std::string_view bytes) {
    Result<Entry> entry = read_entry(game, tick, bytes);
    if (!entry) archive.damaged(entry.error());
    visit(std::move(*entry));
  });
}

}  // namespace

Entry journaled(Archive& archive, const Game& game, Tick tick) {
  Entry found;
  each_decoded(archive, game, tick - 1, tick, [&](Entry entry) { found = std::move(entry); });
  return found;
}

void replay(Archive& archive, World& world, Tick through, RecentMarks& marks) {
  each_decoded(archive, world.game(), world.tick(), through, [&](Entry entry) {
    marks.add(entry.marks);
    world.advance(std::move(entry.inputs));
  });
}

std::optional<std::string> make_survivable(World& world, Entry& entry, std::chrono::milliseconds longest) {
  std::vector<std::string> reports;
  for (;;) {
    const Rehearsal rehearsal = rehearse(world, entry.inputs, longest);
    if (rehearsal.survived) break;
    if (rehearsal.culprit == Id::none) {
      return fmt::format("tick {} crashes outside any rule ({})", entry.tick, rehearsal.cause);
    }
    const std::string report = fmt::format("the rule of {} crashes on tick {} ({})",
                                           rule_holder(world.game(), rehearsal.culprit), entry.tick, rehearsal.cause);
    if (reports.size() == most_removals_per_tick) {
      return fmt::format("{}, as do {} others", report, most_removals_per_tick);
    }
    reports.push_back(report + (is_service(rehearsal.culprit) ? "; resetting it" : "; removing it"));
    Input& removal = entry.inputs.emplace_back();
    removal.due = entry.tick;
    removal.body = Value::of(Removal{});
    removal.to = {rehearsal.culprit};
  }
  for (const std::string& report : reports) spdlog::error("{}", report);
  return std::nullopt;
}

}  // namespace myriad
