#include "frontier/ai/dossier.h"

namespace frontier {
namespace {

constexpr Temper easy_temper = {.ticks_between_plans = 40, .workers = 10, .most_supply = 36, .wave = 400};
constexpr Temper normal_temper = {.workers = 18,
                                  .most_supply = 70,
                                  .barracks = 2,
                                  .towers = 1,
                                  .wave = 600,
                                  .learned = true,
                                  .wary = true,
                                  .roams = true};
constexpr Temper hard_temper = {.ticks_between_plans = 10,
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

Temper temper_of(const Settings& settings, Player player, Policy policy) {
  if (settings.scenario == Scenario::match) {
    const Difficulty level =
        player - 1 < settings.difficulties.size() ? settings.difficulties[player - 1] : Difficulty::normal;
    return level == Difficulty::easy ? easy_temper : level == Difficulty::hard ? hard_temper : normal_temper;
  }
  Temper temper = normal_temper;
  temper.picks_fights = policy == Policy::conquer;
  if (policy == Policy::defend) {
    temper.towers = 3;
    temper.roams = temper.attacks = false;
  } else if (policy == Policy::grow) {
    temper.workers = hard_temper.workers;
    temper.thrifty = true;
    temper.depots = 3;
    temper.most_supply = 90;
  } else if (policy == Policy::conquer) {
    temper.workers = 24;
    temper.barracks = 3;
    temper.most_supply = 120;
  }
  return temper;
}

Temper Dossier::temper(const Settings& settings) const { return temper_of(settings, player, ledger.steward.policy); }

void Dossier::describe(Describe<Dossier>& dossier) {
  dossier.name("dossier");
  dossier.field("player", &Dossier::player).range(0, last_player);
  dossier.field("ledger", &Dossier::ledger);
  dossier.field("mind", &Dossier::mind);
}

}  // namespace frontier
