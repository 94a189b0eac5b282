// Orders that are carried out at a place: gathering, building, casting, taking and entering.
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/items/cave.h"
#include "frontier/rules/units/spell.h"
#include "frontier/rules/units/unit_turn.h"

namespace frontier {
namespace {

constexpr int32_t arms_length = steps_per_tile / 4;
// From as far as this it works when it can get no closer, which is over a wall.
constexpr int32_t working_range = tiles(3) / 2;
// Whatever is this close would have been found, if it were still there.
constexpr int32_t surely_in_reach = reach - tiles(1);
constexpr uint8_t most_tries = 3;
constexpr uint32_t trips_between_asking = 4;
// A waiting gatherer takes its deposit for gone only now and then, and first once a claim has had time for an answer.
constexpr uint8_t ticks_until_doubt = 4;
constexpr uint8_t ticks_between_doubts = 64;
constexpr uint8_t most_swings_in_a_shift = UINT8_MAX / toil_ticks + 2;

}  // namespace

void UnitTurn::run_errand() {
  if (unit_.order == Order::gather) {
    // Setting out a tick later keeps the correction that a load costs a client small.
    if (!has_just_loaded_) unit_.errand.load > 0 ? carry_home() : gather();
  } else if (unit_.order == Order::build) {
    build();
  } else if (unit_.order == Order::take) {
    take_item();
  } else if (unit_.order == Order::enter) {
    enter();
  } else {
    cast();
  }
  may_stop_short_ = false;
}

void UnitTurn::restart_errand() {
  halt();
  unit_.way.clear();
  unit_.journey = 0;
  unit_.stalled = 0;
  unit_.errand.tries = 0;
  unit_.errand.stage = Errand::Stage::going;
}

void UnitTurn::take_errand(Order order, const Head& subject) {
  unit_.order = order;
  unit_.subject = subject.id;
  unit_.errand.site = subject.at;
  restart_errand();
}

// It tries the near side first. Failing that it heads for the middle, and so gets the nearest spot that has a way.
bool UnitTurn::approach(const Plot& plot) {
  Errand& errand = unit_.errand;
  const bool no_closer = errand.stage != Errand::Stage::going || (errand.tries > 0 && unit_.way.empty());
  if (within(at_, plot.nearest_to(at_), half_ + (no_closer ? working_range : arms_length))) {
    if (errand.stage == Errand::Stage::going) {
      restart_errand();
      errand.stage = Errand::Stage::waiting;
    }
    return true;
  }
  errand.stage = Errand::Stage::going;
  if (unit_.way.empty()) {
    if (errand.tries == most_tries) {
      turn_.send_far(service_id<Ledger>(turn_.self().owner), Unreachable{plot.centre, at_});
      finish_order();
      return false;
    }
    halt();
    walk_straight_to(errand.tries++ == 0 ? plot.doorstep(at_, type_.size) : plot.centre);
  }
  if (!walk()) {
    halt();
    unit_.way.clear();
  }
  return false;
}

bool UnitTurn::work() {
  unit_.errand.stage = Errand::Stage::working;
  if (unit_.reload > 0) return false;
  unit_.reload = toil_ticks;
  return true;
}

bool UnitTurn::take_nearest_deposit(std::optional<Resource> wanted) {
  const auto* deposit = turn_.nearest<Deposit>(around(reach), [&](const Entity<Deposit>& other) {
    return other.state.amount > 0 && (!wanted || settings_.deposits[other.state.type].resource == *wanted);
  });
  if (deposit == nullptr) return false;
  take_errand(Order::gather, *deposit);
  unit_.errand.which = static_cast<uint8_t>(settings_.deposits[deposit->state.type].resource);
  unit_.errand.knows_depot = false;
  return true;
}

// A deposit is not its player's, so a client predicts a gatherer as if there were none. On most ticks that must come to
// the same thing.
void UnitTurn::gather() {
  Errand& errand = unit_.errand;
  if (!approach({errand.site, deposit_width})) return;
  if (errand.stage == Errand::Stage::working && unit_.stalled < most_swings_in_a_shift) {
    if (work()) ++unit_.stalled;
    return;
  }
  errand.stage = Errand::Stage::waiting;
  unit_.stalled = static_cast<uint8_t>((unit_.stalled + 1) % ticks_between_doubts);
  const auto* deposit = turn_.find<Deposit>(unit_.subject);
  if (deposit != nullptr ? deposit->state.amount == 0 : unit_.stalled == ticks_until_doubt) {
    if (unit_.more_orders || !take_nearest_deposit(static_cast<Resource>(errand.which))) finish_order();
  } else if (deposit != nullptr && deposit->state.employs(turn_.self().id)) {
    unit_.stalled = 0;
    work();
  } else if (deposit != nullptr && deposit->state.has_room(settings_)) {
    turn_.send(*deposit, Claim{});
  }
}

void UnitTurn::pick_up(const Load& load) {
  if (load.amount == 0) {
    if (unit_.order == Order::gather && unit_.errand.stage == Errand::Stage::working) restart_errand();
    return;
  }
  has_just_loaded_ = true;
  unit_.errand.load = load.amount;
  unit_.errand.resource = load.resource;
  if (unit_.order != Order::gather) return;
  restart_errand();
  // A nearer depot may have been built since it last asked.
  if (unit_.errand.knows_depot && !within(unit_.errand.depot(), at_, reach) &&
      turn_.random(0).chance(1, trips_between_asking)) {
    turn_.send_far(service_id<Ledger>(turn_.self().owner), SeekDepot{at_});
  }
}

void UnitTurn::learn_depot(std::optional<Point> depot) {
  Errand& errand = unit_.errand;
  if (unit_.order != Order::gather || (errand.knows_depot && errand.depot() == depot)) return;
  if (!depot || !errand.set_depot(*depot)) return finish_order();
  if (errand.load > 0) restart_errand();
}

void UnitTurn::carry_home() {
  Errand& errand = unit_.errand;
  const Player owner = turn_.self().owner;
  const auto* depot = turn_.nearest<Building>(around(reach), [&](const Entity<Building>& other) {
    return other.owner == owner && other.state.finished && settings_.buildings[other.state.type].depot;
  });
  // One that it is already on a roundabout way to is not given up for another that it passes.
  if (depot != nullptr && (!errand.knows_depot || unit_.way.empty() || unit_.straight)) {
    if (!errand.knows_depot || errand.depot() != Errand::rounded(depot->at)) learn_depot(Errand::rounded(depot->at));
    if (unit_.order != Order::gather) return;
  }
  if (depot != nullptr && errand.depot() != Errand::rounded(depot->at)) depot = nullptr;
  if (depot == nullptr && errand.knows_depot && within(at_, errand.depot(), surely_in_reach / 2))
    errand.knows_depot = false;
  if (!errand.knows_depot) {
    restart_errand();
    if (unit_.ask_in > 0) return;
    unit_.ask_in = report_timeout_ticks;
    turn_.send_far(service_id<Ledger>(owner), SeekDepot{at_});
    return;
  }
  if (!approach(depot != nullptr ? plot_of(*depot) : Plot{errand.depot(), 2}) || depot == nullptr) return;
  turn_.send_far(service_id<Ledger>(owner), Load{errand.resource, errand.load});
  errand.load = 0;
  // Gathering has no end of its own, so an order that is queued behind it starts after a delivery.
  unit_.more_orders ? finish_order() : restart_errand();
}

void UnitTurn::build() {
  const auto* site = turn_.find<Building>(unit_.subject);
  const bool done = site != nullptr
                        ? site->state.finished && site->state.health >= settings_.buildings[site->state.type].health
                        : within(at_, unit_.errand.site, surely_in_reach);
  if (!done) {
    if (approach(site != nullptr ? plot_of(*site) : Plot{unit_.errand.site}) && site != nullptr && work())
      turn_.send(*site, Toil{});
    return;
  }
  if (unit_.more_orders) return finish_order();
  const auto* next = turn_.nearest<Building>(around(reach), [&](const Entity<Building>& other) {
    return other.owner == turn_.self().owner && !other.state.finished;
  });
  if (next != nullptr) return take_errand(Order::build, *next);
  const bool raised_a_depot = site != nullptr && settings_.buildings[site->state.type].depot;
  if (!raised_a_depot || !take_nearest_deposit(std::nullopt)) finish_order();
}

void UnitTurn::take_item() {
  const auto* item = turn_.find<Item>(unit_.subject);
  if (item == nullptr && within(at_, unit_.errand.site, surely_in_reach)) return finish_order();
  if (!approach({item != nullptr ? item->at : unit_.errand.site}) || item == nullptr) return;
  turn_.transfer({Passage::into(item->id, Id::none, turn_.self().id)});
  finish_order();
}

void UnitTurn::enter() {
  const auto* building = turn_.find<Building>(unit_.subject);
  const auto* cave = turn_.find<Cave>(unit_.subject);
  if (building == nullptr && cave == nullptr && within(at_, unit_.errand.site, surely_in_reach)) return finish_order();
  if (!approach(building != nullptr ? plot_of(*building) : Plot{unit_.errand.site, cave_width})) return;
  if (building != nullptr) {
    turn_.transfer({Passage::into(turn_.self().id, Id::none, building->id)});
    finish_order();
  } else if (cave != nullptr && unit_.reload == 0) {
    unit_.reload = toil_ticks;
    turn_.send(*cave, Knock{std::exchange(unit_.errand.knocked, true)});
  }
}

void UnitTurn::cast() {
  const SpellBalance& spell = settings_.spells[unit_.errand.which];
  // One with no range of its own is cast where the hero stands.
  const Point mark = spell.range == 0 ? at_ : unit_.errand.site;
  if (!within(at_, mark, spell.range)) {
    if (!walk()) finish_order();
    return;
  }
  halt();
  Heroics& hero = unit_.heroics;
  if (hero.mana >= spell.mana) {
    if (hero.cooldown > 0) return;
    hero.mana = static_cast<uint8_t>(hero.mana - spell.mana);
    hero.cooldown = static_cast<uint8_t>(std::min(spell.cooldown, int32_t{UINT8_MAX}));
    Spell::fresh(settings_, unit_.errand.which, mark, unit_.might(settings_)).launch(turn_);
  }
  finish_order();
}

}  // namespace frontier
