#include "frontier/rules/units/unit_turn.h"

#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/planning/planner.h"
#include "frontier/rules/units/combat.h"
#include "frontier/rules/units/spell.h"

namespace frontier {
namespace {

constexpr int32_t following_distance = tiles(3) / 2;
// A follower stops behind others from this far, which leaves its leader well within reach.
constexpr int32_t following_crowd = tiles(5);
constexpr uint8_t unanswered_hails = 3;
constexpr Tick ticks_between_hails = 24;

constexpr int32_t ticks_to_drown = 100;

}  // namespace

void UnitTurn::run() {
  if (!turn_.inbox().empty()) read_mail();
  if (unit_.health == 0) return start_dying();
  if (is_contained_or_leaving()) return;
  if (unit_.reload > 0) --unit_.reload;
  if (unit_.ask_in > 0) --unit_.ask_in;
  if (unit_.think_in > 0) --unit_.think_in;
  const bool recovering = recover();
  keep_rotting(turn_, unit_.rotting);

  if (is_errand(unit_.order)) {
    run_errand();
  } else if (is_passing_through() || !fight()) {
    if (follows(unit_.order)) {
      follow();
    } else if (unit_.order != Order::none && !walk()) {
      arrive();
    }
  }

  const CrowdForces forces = sum_crowd_forces();
  const bool joins_a_crowd =
      forces.rivals > 0 && (unit_.order == Order::move || unit_.order == Order::attack_move) && unit_.foe == Id::none;
  // It leaves its group, so that those behind stop at it in their turn.
  if (joins_a_crowd) unit_.journey = 0;
  if (joins_a_crowd || (may_stop_short_ && forces.resting_ahead > 0)) {
    if (follows(unit_.order)) {
      halt();
    } else {
      arrive();
    }
  }
  const bool settled = !move(forces) && !unit_.walking() && unit_.foe == Id::none && unit_.reload == 0 && !recovering;
  if (settled && (unit_.order == Order::none || (follows(unit_.order) && unit_.way.empty()))) {
    unit_.ask_in = 0;
    turn_.sleep();
  }
}

void UnitTurn::start_dying() {
  // It may have just turned on a striker that a veil hides.
  if (!unit_.engaged) unit_.foe = Id::none;
  if (last_harm_ != nullptr) turn_.because(*last_harm_);
  turn_.echo_back(Perished{});
}

bool UnitTurn::is_contained_or_leaving() {
  if (departure_ == nullptr && turn_.holder() == Id::none) [[likely]] {
    return false;
  }
  unit_.more_orders = unit_.engaged = false;
  finish_order();
  unit_.foe = Id::none;
  unit_.journey = 0;
  unit_.set_place({});
  if (departure_ != nullptr) unit_.goal = departure_->at;
  // Guards go with their cave.
  if (departure_ != nullptr && departure_->evicted && turn_.self().owner == 0) turn_.die();
  turn_.sleep();
  return true;
}

bool UnitTurn::recover() {
  Heroics& hero = unit_.heroics;
  if (unit_.veiled > 0) --unit_.veiled;
  if (type_.role != Role::hero) return unit_.veiled > 0;
  if (hero.cooldown > 0) --hero.cooldown;
  if (hero.mana < type_.mana && turn_.tick() % static_cast<Tick>(settings_.realm.mana_ticks) == 0) ++hero.mana;
  return unit_.veiled > 0 || hero.cooldown > 0 || hero.mana < type_.mana;
}

void UnitTurn::gain(int32_t experience) {
  const int32_t before = unit_.full_health(settings_);
  unit_.heroics.experience =
      static_cast<uint16_t>(std::min(unit_.heroics.experience + experience, int32_t{UINT16_MAX}));
  unit_.health = static_cast<uint16_t>(std::min(unit_.health + unit_.full_health(settings_) - before, most_health));
}

void UnitTurn::drown() {
  unit_.health = static_cast<uint16_t>(std::max(unit_.health - type_.health / ticks_to_drown - 1, 0));
}

void UnitTurn::read_mail() {
  // Summed first, so that the order of a wound and a cure decides nothing.
  int32_t change = 0;
  for (const Mail& mail : turn_.inbox()) {
    if (const auto* leg = mail.as<Leg>()) {
      take(*leg);
    } else if (mail.as<Strike>() != nullptr || mail.as<Rot>() != nullptr) {
      const int32_t armour =
          type_.armour + own_realm(turn_).armour + (unit_.wears(ItemType::mail) ? settings_.realm.mail_armour : 0);
      const int32_t harm = harm_from(turn_, mail, armour, type_.health, unit_.rotting);
      change -= harm;
      if (harm > 0) last_harm_ = &mail;
      if (unit_.foe == Id::none && mail.sender != turn_.self().id && attacks_on_sight()) acquire_target(mail.sender);
    } else if (mail.as<Expect>() != nullptr) {
      unit_.more_orders = true;
      if (unit_.order == Order::none || unit_.order == Order::guard) finish_order();
    } else if (mail.as<Hail>() != nullptr) {
      if (mail.sender == service_id<Planner>(turn_.self().owner) && !turn_.self().held())
        turn_.send_far(mail.sender, Here{at_});
    } else if (const auto* load = mail.as<Load>()) {
      pick_up(*load);
    } else if (const auto* depot = mail.as<DepotFound>()) {
      learn_depot(depot->exists ? std::optional(Errand::rounded(depot->at)) : std::nullopt);
    } else if (const auto* slain = mail.as<Slain>()) {
      gain(slain->experience);
    } else if (const auto* mend = mail.as<Mend>()) {
      change += mend->health;
    } else if (mail.as<Veil>() != nullptr) {
      unit_.veiled = veil_ticks;
    } else if (const auto* worn = mail.as<Worn>()) {
      unit_.gear =
          static_cast<uint8_t>(worn->on ? unit_.gear | gear_bit(worn->type) : unit_.gear & ~gear_bit(worn->type));
    } else if (const auto* moved = mail.as<Moved>(); moved != nullptr && moved->what == turn_.self().id) {
      departure_ = moved;
    }
  }
  if (change != 0)
    unit_.health = static_cast<uint16_t>(std::clamp(unit_.health + change, 0, unit_.full_health(settings_)));
}

void UnitTurn::take(const Leg& leg) {
  if (leg.use != Leg::Use::order && leg.after != unit_.journey) return;
  if (leg.use == Leg::Use::continued) {
    for (size_t i = 0; i < leg.way.size(); ++i) {
      if (leg.first + i != unit_.next_point || !unit_.way.push_back(leg.way[i])) continue;
      ++unit_.next_point;
      unit_.unfinished = leg.unfinished || i + 1 < leg.way.size();
      unit_.ask_in = 0;
    }
    return;
  }
  if (leg.use == Leg::Use::reroute) {
    const bool arrived = is_errand(unit_.order) && unit_.way.empty();
    if (unit_.order != Order::none && !arrived) take_way(leg);
    if (unit_.order == Order::attack_move) unit_.errand.site = leg.site;
    unit_.errand.rerouted = true;
    return;
  }
  if (leg.use == Leg::Use::order) {
    unit_.set_place(leg.place_of(at_));
    unit_.more_orders = leg.more_orders;
  } else {
    unit_.more_orders |= leg.more_orders;
  }
  if (leg.subject != Id::none) unit_.set_place(leg.beside);
  unit_.order = leg.order;
  unit_.subject = leg.subject;
  unit_.pace = leg.pace;
  unit_.foe = Id::none;
  unit_.engaged = false;
  take_way(leg);
  unit_.errand = {.site = leg.site,
                  .tries = is_errand(leg.order) ? uint8_t{1} : uint8_t{0},
                  .which = leg.which,
                  .load = unit_.errand.load,
                  .resource = unit_.errand.resource};
  // It delivers what it has before it gathers more.
  if (leg.order == Order::gather && unit_.errand.load > 0) restart_errand();
  if (leg.order != Order::none) return;
  unit_.goal = at_;
  unit_.set_place({});
  finish_order();
}

void UnitTurn::take_way(const Leg& leg) {
  halt();
  if (leg.journey != 0) unit_.journey = leg.journey;
  unit_.stalled = 0;
  unit_.ask_in = 0;
  if (leg.way.empty()) {
    walk_straight_to(leg.goal);
    return;
  }
  unit_.goal = leg.goal;
  unit_.way = leg.way;
  unit_.next_point = static_cast<uint16_t>(leg.way.size());
  unit_.unfinished = leg.unfinished;
  unit_.straight = false;
}

void UnitTurn::arrive() {
  Errand& errand = unit_.errand;
  if (unit_.order != Order::attack_move || errand.site == Point{} || errand.tries == 0) return finish_order();
  // It was stopped short of its goal, but has since attacked a building, which may have opened a way.
  halt();
  errand.tries = 0;
  walk_straight_to(std::exchange(errand.site, {}));
}

void UnitTurn::finish_order() {
  halt();
  unit_.order = Order::none;
  unit_.subject = Id::none;
  unit_.way.clear();
  unit_.pace = unit_.stalled = unit_.ask_in = 0;
  unit_.next_point = 0;
  unit_.unfinished = unit_.straight = false;
  unit_.errand = {.load = unit_.errand.load, .resource = unit_.errand.resource, .rerouted = unit_.errand.rerouted};
  if (!unit_.more_orders) return;
  unit_.more_orders = false;
  report(Report::Need::next_order);
}

void UnitTurn::report(Report::Need need) {
  if (unit_.ask_in > 0) return;
  unit_.ask_in = report_timeout_ticks;
  turn_.send_far(service_id<Planner>(turn_.self().owner),
                 Report{need, unit_.journey, unit_.next_point, static_cast<uint8_t>(type_.size), at_, unit_.goal,
                        unit_.subject, is_errand(unit_.order) || unit_.order == Order::attack});
}

void UnitTurn::follow() {
  const auto* leader = find_in_sight(turn_, unit_.subject);
  if (leader != nullptr) {
    const bool escorting = unit_.order == Order::escort;
    const Point beside = leader->at + unit_.place();
    const bool in_place = escorting && ground().clear_line(leader->at, beside, half_);
    // Aiming a step ahead keeps an escort level with its leader, not a step behind. Where another player's unit means
    // to step is not for it to know.
    const bool own = leader->owner == turn_.self().owner;
    const Point spot = in_place ? beside + (own ? leader->state.heading() : Point{}) : leader->at;
    if (sees(spot)) {
      unit_.way.clear();
      unit_.unfinished = false;
      unit_.goal = leader->at;
      const int32_t close_enough = in_place ? steps_per_tile / 8 : following_distance + settings_.largest_radius;
      if (within(at_, spot, close_enough) && !(in_place && (own ? leader->state.walking() : leader->moved))) {
        halt();
        return;
      }
      head_for(spot, type_.speed);
      may_stop_short_ = within(at_, spot, in_place ? tiles(1) : following_crowd);
      return;
    }
  }
  if (unit_.way.empty()) {
    walk_straight_to(unit_.goal);
    halt();
  }
  // The way ends where the leader last was. It is kept to its end, since an empty one would let the unit sleep.
  const bool nearly_there =
      unit_.way.size() == 2 && !unit_.unfinished && within(at_, unit_.way.back(), following_crowd / 2);
  const bool waiting = (nearly_there && leader == nullptr) || !walk();
  may_stop_short_ = false;
  if (waiting) halt();
  // All of one leader's followers ask on the same tick, so that one answer serves them.
  if ((turn_.tick() + raw(unit_.subject)) % ticks_between_hails != 0) return;
  if (waiting && unit_.stalled > unanswered_hails) unit_.stalled = 0;
  if (waiting && ++unit_.stalled > unanswered_hails) {
    finish_order();
    return;
  }
  unit_.ask_in = 0;
  report(Report::Need::way_to_subject);
}

}  // namespace frontier
