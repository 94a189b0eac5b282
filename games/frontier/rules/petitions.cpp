#include "frontier/rules/petitions.h"

namespace frontier {

void Settle::describe(Describe<Settle>& settle) {
  settle.name("settle");
  settle.field("again", &Settle::again);
  settle.field("as_camp", &Settle::as_camp);
  settle.field("beside", &Settle::beside).range(0, last_player);
  settle.field("near", &Settle::near);
}

void Commission::describe(Describe<Commission>& commission) {
  commission.name("commission");
  commission.field("type", &Commission::type).range(0, most_building_types - 1);
  commission.field("at", &Commission::at);
  commission.field("builders", &Commission::builders);
}

void Job::describe(Describe<Job>& job) {
  job.field("upgrade", &Job::upgrade);
  job.field("type", &Job::type).range(0, most_upgrades - 1);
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
