#include "frontier/ai/realm_brief.h"

namespace frontier {
namespace {

constexpr Personality easy_personality = {.ticks_between_plans = 40, .workers = 10, .most_supply = 36, .wave = 400};
constexpr Personality normal_personality = {.workers = 18,
                                            .most_supply = 70,
                                            .barracks = 2,
                                            .towers = 1,
                                            .wave = 600,
                                            .learned = true,
                                            .wary = true,
                                            .roams = true};
constexpr Personality hard_personality = {.ticks_between_plans = 10,
                                          .workers = 32,
                                          .most_supply = 180,
                                          .barracks = 5,
                                          .wave = 1400,
                                          .learned = true,
                                          .wary = true,
                                          .roams = true,
                                          .thrifty = true,
                                          .depots = 3};

}  // namespace

Personality personality_of(const Settings& settings, Player player, Policy policy) {
  if (settings.scenario == Scenario::match) {
    const Difficulty level =
        player - 1 < settings.difficulties.size() ? settings.difficulties[player - 1] : Difficulty::normal;
    return level == Difficulty::easy   ? easy_personality
           : level == Difficulty::hard ? hard_personality
                                       : normal_personality;
  }
  Personality personality = normal_personality;
  personality.picks_fights = policy == Policy::conquer;
  if (policy == Policy::defend) {
    personality.towers = 3;
    personality.roams = personality.attacks = false;
  } else if (policy == Policy::grow) {
    personality.workers = hard_personality.workers;
    personality.thrifty = true;
    personality.depots = 3;
    personality.most_supply = 90;
  } else if (policy == Policy::conquer) {
    personality.workers = 24;
    personality.barracks = 3;
    personality.most_supply = 120;
  }
  return personality;
}

Personality RealmBrief::personality(const Settings& settings) const {
  return personality_of(settings, player, ledger.steward.policy);
}

void RealmBrief::describe(Describe<RealmBrief>& brief) {
  brief.name("dossier");
  brief.field("player", &RealmBrief::player).range(0, last_player);
  brief.field("ledger", &RealmBrief::ledger);
  brief.field("mind", &RealmBrief::mind);
}

}  // namespace frontier
