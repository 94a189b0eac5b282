#include "frontier/rules/economy/ledger_messages.h"

namespace frontier {

void Settle::validate(Validator& check) const { check.player("beside", beside); }

void Settle::describe(Describe<Settle>& settle) {
  settle.name("settle");
  settle.field("again", &Settle::again);
  settle.field("as_camp", &Settle::as_camp);
  settle.field("beside", &Settle::beside).range(0, last_player);
  settle.field("near", &Settle::near);
}

void Commission::validate(Validator& check) const {
  check.index("type", type, check.settings<Settings>().buildings.size());
  builders.validate(check);
}

void Commission::describe(Describe<Commission>& commission) {
  commission.name("commission");
  commission.field("type", &Commission::type).range(0, most_building_types - 1);
  commission.field("at", &Commission::at);
  commission.field("builders", &Commission::builders);
}

void Job::validate(Validator& check) const {
  const auto& settings = check.settings<Settings>();
  check.index("job.type", type, upgrade ? settings.upgrades.size() : settings.types.size());
}

void Petition::validate(Validator& check) const {
  if (act == Act::enqueue) job.validate(check);
  if (act == Act::invoke) check.index("number", number, check.settings<Settings>().spells.size());
  if (act == Act::raid) check.range("number", number, 1, most_raiders);
  if (act == Act::ally || act == Act::break_with) {
    check.range("number", number, 1, last_player);
    check.player("number", number);
  }
}

void Petition::describe(Describe<Petition>& petition) {
  petition.name("petition");
  petition.field("act", &Petition::act)
      .choices({"enqueue", "cancel", "rally", "pull_down", "invoke", "ally", "break_with", "invite", "drop_shield",
                "resign", "raid"});
  petition.field("building", &Petition::building);
  petition.field("job", &Petition::job);
  petition.field("number", &Petition::number);
  petition.field("at", &Petition::at);
  petition.field("deposit", &Petition::deposit);
}

void Stands::validate(Validator& check) const {
  check.needs_sender("a building");
  check.index("type", type, check.settings<Settings>().buildings.size());
}

void Stands::describe(Describe<Stands>& stands) {
  stands.name("stands");
  stands.field("type", &Stands::type).range(0, most_building_types - 1);
  stands.field("at", &Stands::at);
  stands.field("finished", &Stands::finished);
}

void Razed::describe(Describe<Razed>& razed) {
  razed.name("razed");
  razed.field("cause", &Razed::cause).choices({"destroyed", "pulled_down", "misplaced"});
  razed.field("by", &Razed::by).range(0, last_player);
  razed.field("also_by", &Razed::also_by).range(0, last_player);
}

void SeekDepot::describe(Describe<SeekDepot>& seek) {
  seek.name("seek_depot");
  seek.field("from", &SeekDepot::from);
}

void DepotFound::describe(Describe<DepotFound>& found) {
  found.name("depot_found");
  found.field("exists", &DepotFound::exists);
  found.field("at", &DepotFound::at);
}

void SiteChanged::describe(Describe<SiteChanged>& changed) {
  changed.name("site_changed");
  changed.field("at", &SiteChanged::at);
  changed.field("held", &SiteChanged::held);
}

void Envoy::describe(Describe<Envoy>& envoy) {
  envoy.name("envoy");
  envoy.field("word", &Envoy::word).choices({"offer", "accept", "end", "invited", "trophy"});
}

void Due::describe(Describe<Due>& due) {
  due.name("due");
  due.field("what", &Due::what).choices({"job", "shield", "absence"});
  due.field("building", &Due::building);
}

}  // namespace frontier
