#include "store/journal/recovery.h"

#include <spdlog/spdlog.h>

#include <map>

#include "store/journal/crash.h"

namespace myriad {
namespace {

struct Fix {
  Input input;
  std::string text;
};

Input removal_input(Id id) { return {{Id::none, 0, Value::of(Removal{}), {}, 0}, {id}}; }

// Finds the shortest start of the inbox that still crashes its reader. Its last message is the offender; if it is
// empty, no message is.
DryRun::Inbox shortest_fatal_inbox(Simulation& world, std::vector<Input> inputs, const DryRun& crash,
                                   std::chrono::milliseconds longest) {
  DryRun::Inbox fatal = crash.inbox;
  inputs.emplace_back();
  for (uint32_t shortest = 0; shortest < fatal.size;) {
    const uint32_t kept = (shortest + fatal.size) / 2;
    inputs.back() = drop_mail_input(crash.culprit, kept, UINT32_MAX);
    if (const DryRun trial = dry_run(world, inputs, longest); trial.culprit == crash.culprit) {
      fatal = trial.inbox;
    } else {
      shortest = kept + 1;
    }
  }
  return fatal;
}

Fix fix_for(Simulation& world, const std::vector<Input>& inputs, const DryRun& crash, size_t earlier_fixes,
            std::chrono::milliseconds longest) {
  const Id culprit = crash.culprit;
  if (crash.inbox.has_removal) return {forced_removal_input(culprit), "removing it without running its `removed`"};
  if (is_service(culprit) && is_state_at_fault(world, inputs, culprit, longest))
    return {removal_input(culprit), "it does so with no mail too, so resetting it"};
  const DryRun::Inbox fatal = shortest_fatal_inbox(world, inputs, crash, longest);
  if (fatal.size == 0) return {removal_input(culprit), "it does so with no mail too, so removing it"};
  if (earlier_fixes >= most_drops_per_inbox) {
    return {drop_mail_input(culprit, fatal.size - 1, UINT32_MAX),
            fmt::format("dropping the last {} messages of its inbox", crash.inbox.size - fatal.size + 1)};
  }
  const std::string sender =
      fatal.last_sender == Id::none ? "a command or an operator" : rule_holder(world.game(), fatal.last_sender);
  return {drop_mail_input(culprit, fatal.size - 1, fatal.size),
          fmt::format("dropping the \"{}\" that it had from {}", fatal.last_type->name, sender)};
}

}  // namespace

std::optional<std::string> repair_tick(Simulation& world, JournalEntry& entry, std::chrono::milliseconds longest) {
  std::vector<std::string> reports;
  std::map<Id, size_t> fixes;
  for (;;) {
    const DryRun crash = dry_run(world, entry.inputs, longest);
    if (crash.survived) break;
    if (crash.culprit == Id::none) return fmt::format("tick {} crashes outside any rule ({})", entry.tick, crash.cause);
    const std::string report = fmt::format("the rule of {} crashes on tick {} ({})",
                                           rule_holder(world.game(), crash.culprit), entry.tick, crash.cause);
    if (reports.size() == most_fixes_per_tick) return fmt::format("{}, as do {} others", report, most_fixes_per_tick);
    Fix fix = fix_for(world, entry.inputs, crash, fixes[crash.culprit]++, longest);
    reports.push_back(report + "; " + fix.text);
    entry.inputs.push_back(std::move(fix.input));
    entry.inputs.back().due = entry.tick;
  }
  for (const std::string& report : reports) spdlog::error("{}", report);
  return std::nullopt;
}

}  // namespace myriad
