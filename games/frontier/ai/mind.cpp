#include "frontier/ai/mind.h"

#include <algorithm>

#include "frontier/ai/overview.h"

namespace frontier {
namespace {

constexpr Tick ticks_to_fade = 1800;

}  // namespace

int32_t Rumour::as_of(Tick now) const {
  const Tick age = std::min(now - std::min(seen_at, now), ticks_to_fade);
  return static_cast<int32_t>(static_cast<Tick>(strength) * (ticks_to_fade - age) / ticks_to_fade);
}

bool Glimpse::is_blank(Tick now) const {
  return foes.as_of(now) == 0 && works.amount == 0 && wealth.amount == 0 && shrines.amount == 0 &&
         (fought_at == 0 || now > fought_at + SummaryMap::fighting_memory_ticks);
}

void NoteLand::check(Referee& referee) const {
  referee.on_map("home", home);
  referee.on_map("post", post);
  for (const Point plot : plots) referee.on_map("a plot", plot);
  for (const Point outlook : outlooks) referee.on_map("an outlook", outlook);
  referee.post(service_id<Mind>(referee.player()), LandNoted{*this});
}

void Remember::check(Referee& referee) const {
  for (const Glimpse& glimpse : glimpses) {
    for (const Trace& trace : {glimpse.works, glimpse.wealth, glimpse.shrines}) referee.on_map("a glimpse", trace.at);
  }
  referee.post(service_id<Mind>(referee.player()), Remembered{*this});
}

const Glimpse* Mind::glimpse_of(ChunkKey region) const {
  const auto found = std::ranges::find(glimpses, region, &Glimpse::region);
  return found == glimpses.end() ? nullptr : &*found;
}

void Mind::learn(const Remember& news, Tick now) {
  bearings = news.bearings;
  for (const Glimpse& glimpse : news.glimpses) {
    std::erase_if(glimpses, [&](const Glimpse& old) { return old.region() == glimpse.region(); });
    glimpses.push_back(glimpse);
  }
  std::erase_if(glimpses, [&](const Glimpse& glimpse) { return glimpse.is_blank(now); });
  if (glimpses.size() > most_glimpses) glimpses.erase(glimpses.begin(), glimpses.end() - most_glimpses);
}

SummaryMap Mind::summary(Tick now) const {
  SummaryMap map;
  for (const Glimpse& glimpse : glimpses) {
    RegionSummary region = {{.wealth = glimpse.wealth.amount, .fought_at = glimpse.fought_at}, {}};
    region.add({glimpse.stranger, glimpse.foes.as_of(now), glimpse.works.amount});
    map.put(glimpse.region(), std::move(region));
  }
  return map;
}

void Mind::step(ServiceTurn& turn) {
  for (const Mail& mail : turn.inbox()) {
    if (const auto* noted = mail.as<LandNoted>()) land = noted->land;
    if (const auto* remembered = mail.as<Remembered>()) learn(remembered->news, turn.tick());
    if (const auto* overview = mail.as<Overview>()) turn.tell(*overview);
  }
}

void Trace::describe(Describe<Trace>& trace) {
  trace.field("amount", &Trace::amount).range(0, most_goods);
  trace.field("at", &Trace::at);
}

void Rumour::describe(Describe<Rumour>& rumour) {
  rumour.field("strength", &Rumour::strength).range(0, most_goods);
  rumour.field("seen_at", &Rumour::seen_at);
}

void Glimpse::describe(Describe<Glimpse>& glimpse) {
  glimpse.field("x", &Glimpse::x).range(0, max_world_tiles / chunk_tiles);
  glimpse.field("y", &Glimpse::y).range(0, max_world_tiles / chunk_tiles);
  glimpse.field("stranger", &Glimpse::stranger).range(0, last_player);
  glimpse.field("foes", &Glimpse::foes);
  glimpse.field("works", &Glimpse::works);
  glimpse.field("wealth", &Glimpse::wealth);
  glimpse.field("shrines", &Glimpse::shrines);
  glimpse.field("fought_at", &Glimpse::fought_at);
  glimpse.field("open_tiles", &Glimpse::open_tiles).range(0, chunk_tiles * chunk_tiles);
}

void NoteLand::describe(Describe<NoteLand>& land) {
  land.name("note_land");
  land.field("known", &NoteLand::known);
  land.field("home", &NoteLand::home);
  land.field("post", &NoteLand::post);
  land.field("plots", &NoteLand::plots).at_most(most_plots);
  land.field("outlooks", &NoteLand::outlooks).at_most(most_outlooks);
}

void Bearings::describe(Describe<Bearings>& bearings) {
  bearings.field("scout", &Bearings::scout);
  bearings.field("scout_chosen_at", &Bearings::scout_chosen_at);
  bearings.field("errands", &Bearings::errands);
  bearings.field("menace", &Bearings::menace);
  bearings.field("menace_role", &Bearings::menace_role).choices(role_names);
}

void Remember::describe(Describe<Remember>& remember) {
  remember.name("remember");
  remember.field("bearings", &Remember::bearings);
  remember.field("glimpses", &Remember::glimpses).at_most(most_glimpses);
}

void LandNoted::describe(Describe<LandNoted>& noted) {
  noted.name("land_noted");
  noted.field("land", &LandNoted::land);
}

void Remembered::describe(Describe<Remembered>& remembered) {
  remembered.name("remembered");
  remembered.field("news", &Remembered::news);
}

void Mind::describe(Describe<Mind>& mind) {
  mind.name("mind");
  mind.field("land", &Mind::land);
  mind.field("bearings", &Mind::bearings);
  mind.field("glimpses", &Mind::glimpses).at_most(most_glimpses);
}

}  // namespace frontier
