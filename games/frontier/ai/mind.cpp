#include "frontier/ai/mind.h"

#include <algorithm>

#include "frontier/ai/overview.h"

namespace frontier {
namespace {

constexpr Tick ticks_to_fade = 1800;

}  // namespace

int32_t StrengthEstimate::as_of(Tick now) const {
  const Tick age = std::min(now - std::min(seen_at, now), ticks_to_fade);
  return static_cast<int32_t>(static_cast<Tick>(strength) * (ticks_to_fade - age) / ticks_to_fade);
}

bool RegionMemory::is_blank(Tick now) const {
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
  for (const RegionMemory& memory : memories) {
    for (const SeenAmount& seen : {memory.works, memory.wealth, memory.shrines}) referee.on_map("a glimpse", seen.at);
  }
  referee.post(service_id<Mind>(referee.player()), Remembered{*this});
}

const RegionMemory* Mind::memory_of(ChunkKey region) const {
  const auto found = std::ranges::find(memories, region, &RegionMemory::region);
  return found == memories.end() ? nullptr : &*found;
}

void Mind::learn(const Remember& news, Tick now) {
  scouting = news.scouting;
  for (const RegionMemory& memory : news.memories) {
    std::erase_if(memories, [&](const RegionMemory& old) { return old.region() == memory.region(); });
    memories.push_back(memory);
  }
  std::erase_if(memories, [&](const RegionMemory& memory) { return memory.is_blank(now); });
  if (memories.size() > most_region_memories) memories.erase(memories.begin(), memories.end() - most_region_memories);
}

SummaryMap Mind::summary(Tick now) const {
  SummaryMap map;
  for (const RegionMemory& memory : memories) {
    RegionSummary region = {{.wealth = memory.wealth.amount, .fought_at = memory.fought_at}, {}};
    region.add({memory.stranger, memory.foes.as_of(now), memory.works.amount});
    map.put(memory.region(), std::move(region));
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

void SeenAmount::describe(Describe<SeenAmount>& seen) {
  seen.field("amount", &SeenAmount::amount).range(0, most_goods);
  seen.field("at", &SeenAmount::at);
}

void StrengthEstimate::describe(Describe<StrengthEstimate>& estimate) {
  estimate.field("strength", &StrengthEstimate::strength).range(0, most_goods);
  estimate.field("seen_at", &StrengthEstimate::seen_at);
}

void RegionMemory::describe(Describe<RegionMemory>& memory) {
  memory.field("x", &RegionMemory::x).range(0, max_world_tiles / chunk_tiles);
  memory.field("y", &RegionMemory::y).range(0, max_world_tiles / chunk_tiles);
  memory.field("stranger", &RegionMemory::stranger).range(0, last_player);
  memory.field("foes", &RegionMemory::foes);
  memory.field("works", &RegionMemory::works);
  memory.field("wealth", &RegionMemory::wealth);
  memory.field("shrines", &RegionMemory::shrines);
  memory.field("fought_at", &RegionMemory::fought_at);
  memory.field("open_tiles", &RegionMemory::open_tiles).range(0, chunk_tiles * chunk_tiles);
}

void NoteLand::describe(Describe<NoteLand>& land) {
  land.name("note_land");
  land.field("known", &NoteLand::known);
  land.field("home", &NoteLand::home);
  land.field("post", &NoteLand::post);
  land.field("plots", &NoteLand::plots).at_most(most_plots);
  land.field("outlooks", &NoteLand::outlooks).at_most(most_outlooks);
}

void ScoutingState::describe(Describe<ScoutingState>& scouting) {
  scouting.field("scout", &ScoutingState::scout);
  scouting.field("scout_chosen_at", &ScoutingState::scout_chosen_at);
  scouting.field("errands", &ScoutingState::errands);
  scouting.field("menace", &ScoutingState::menace);
  scouting.field("menace_role", &ScoutingState::menace_role).choices(role_names);
}

void Remember::describe(Describe<Remember>& remember) {
  remember.name("remember");
  remember.field("bearings", &Remember::scouting);
  remember.field("glimpses", &Remember::memories).at_most(most_region_memories);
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
  mind.field("bearings", &Mind::scouting);
  mind.field("glimpses", &Mind::memories).at_most(most_region_memories);
}

}  // namespace frontier
