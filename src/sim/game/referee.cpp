#include "myriad/sim/referee.h"

#include "sim/mail/mail_checks.h"
#include "sim/query/region_lookup.h"
#include "sim/storage/sort_unique.h"
#include "sim/tick/range_check.h"

namespace myriad {

std::vector<const Head*> Referee::own(size_t kind, std::vector<Id> ids) {
  const std::string noun(survey_.world().game().kinds[kind].type->name);
  const auto refuse_stranger = [&](Id id) { refuse(noun + " " + std::to_string(raw(id)) + " is not yours"); };
  sort_unique(ids);

  std::vector<const Head*> owned;
  bool strangers = false;
  for (const Id id : ids) {
    const Found found = survey_.find(id);
    if (found.head == nullptr) continue;
    if (found.head->owner != player_) strangers = true;
    if (found.head->owner == player_ && found.kind == kind) owned.push_back(found.head);
  }
  if (ids.empty()) {
    refuse("no " + noun + " is named");
  } else if (owned.empty()) {
    refuse_stranger(ids.front());
  } else if (strangers) {
    for (const Found found : survey_.seen_by(player_)) {
      if (found.head->owner != player_ && std::ranges::binary_search(ids, found.head->id))
        refuse_stranger(found.head->id);
    }
  }
  if (refused()) owned.clear();
  return owned;
}

void Referee::add_input(std::vector<Id> to, Value body) {
  if (!body.type().may_come_from(Sender::player))
    return refuse("a player may not send \"" + std::string(body.type().name) + "\"");
  const Simulation& world = simulation_of(survey_);
  const std::string_view name = body.type().name;
  if (std::string fault = registration_fault(world.game(), body.type(), MailUse::message); !fault.empty()) {
    // No player can mend this, and one who logs in or is a script never hears a refusal.
    world.report({Id::none, Incident::Fault::unregistered, name, fault});
    return refuse("the game's rules posted " + fault);
  }
  // A check that has refused often goes on to post what it has.
  if (refused()) return;
  const ValueChecks& checks = *world.game().body(body).checks;
  const std::string fault = checks.ranges.passes(body.data())
                                ? checks.refusal_of(body.data(), {world.charter().settings.data(), Id::none})
                                : range_fault(body.type(), body.data()).value_or("");
  if (!fault.empty()) return refuse("it makes an invalid \"" + std::string(name) + "\": " + fault);
  posted_.push_back({{Id::none, 0, std::move(body), {}, 0}, std::move(to)});
}

void Referee::transfer(std::vector<Passage> passages) {
  if (passages.size() > most_passages) return refuse("at most " + std::to_string(most_passages) + " can move together");
  add_input({}, Value::of(Transfer{std::move(passages), player_}));
}

Found Referee::seen(Id id) {
  const Found found = survey_.find(id);
  if (found.head != nullptr && survey_.sees(player_, found)) return found;
  refuse("you cannot see " + std::to_string(raw(id)));
  return {};
}

bool Referee::on_map(std::string_view field, Point at) {
  const Terrain& terrain = survey_.world().terrain();
  if (terrain.contains(at)) return true;
  refuse(std::string(field) + " is off the map, which is " + std::to_string(terrain.width()) + " by " +
         std::to_string(terrain.height()) + " tiles");
  return false;
}

}  // namespace myriad
