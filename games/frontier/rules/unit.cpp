#include "frontier/rules/ledger.h"
#include "frontier/rules/planner.h"
#include "frontier/rules/unit_turn.h"

namespace frontier {
namespace {

constexpr int32_t following_distance = tiles(3) / 2;
// A follower stops behind others from this far, which leaves its leader well within reach.
constexpr int32_t following_crowd = tiles(5);
constexpr uint8_t unanswered_hails = 3;
constexpr Tick ticks_between_hails = 24;

bool follows(Order order) { return order == Order::follow || order == Order::escort; }

}  // namespace

Unit Unit::fresh(const Settings& settings, uint8_t type, uint8_t squad, Point at) {
  Unit unit;
  unit.type = type;
  unit.squad = squad;
  unit.goal = at;
  unit.health = static_cast<uint16_t>(settings.types[type].health);
  return unit;
}

void Unit::step(Turn& turn) { UnitTurn(turn, *this).run(); }

bool Unit::wakes(View& view) const {
  const UnitType& stats = view.settings<Settings>().types[type];
  if (follows(order)) {
    const auto* leader = view.find<Unit>(subject);
    if (leader == nullptr || leader->moved) return true;
  }
  return !view.ground().fits(view.self().at, footprint_half(stats.size)) || is_jostled(view, stats) ||
         (stats.alertness > 0 &&
          view.any<Unit>(around(stats.alertness).of_strangers(), [](const auto&) { return true; }));
}

Look Unit::look(const Settings& settings) const {
  const UnitType& stats = settings.types[type];
  return {.kind = type < settings.names.size() ? std::string_view(settings.names[type]) : "unit",
          .activity = order_names[static_cast<size_t>(order)],
          .radius = stats.radius,
          .health = health,
          .most_health = stats.health,
          .target = engaged ? foe : Id::none,
          .striking = engaged && reload == stats.reload};
}

void Unit::describe(Describe<Unit>& unit) {
  unit.name("unit");
  // Fields that change together are kept together, which shortens a difference.
  unit.field("type", &Unit::type).range(0, most_unit_types - 1);
  unit.field("squad", &Unit::squad).range(0, most_squads - 1);
  unit.field("health", &Unit::health).range(0, most_health);
  unit.field("goal", &Unit::goal);
  unit.field("order", &Unit::order).choices(order_names);
  unit.field("subject", &Unit::subject);
  unit.field("place_x", &Unit::place_x);
  unit.field("place_y", &Unit::place_y);
  unit.field("pace", &Unit::pace).range(0, 127);
  unit.field("journey", &Unit::journey).range(0, journey_numbers - 1);
  unit.field("next_point", &Unit::next_point).range(0, most_route_points);
  unit.field("way", &Unit::way);
  unit.field("unfinished", &Unit::unfinished);
  unit.field("straight", &Unit::straight);
  unit.field("more_orders", &Unit::more_orders);
  unit.field("ask_in", &Unit::ask_in).range(0, 31);
  unit.field("heading_x", &Unit::heading_x);
  unit.field("heading_y", &Unit::heading_y);
  unit.field("think_in", &Unit::think_in).range(0, 15);
  unit.field("stalled", &Unit::stalled).range(0, 63);
  unit.field("foe", &Unit::foe);
  unit.field("engaged", &Unit::engaged);
  unit.field("reload", &Unit::reload).range(0, 63);
}

void UnitTurn::run() {
  if (!turn_.inbox().empty()) {
    read_mail();
    if (unit_.health == 0) {
      turn_.send_far(service_id<Ledger>(turn_.self().owner), Fell{unit_.type, unit_.squad, at_, unit_.goal});
      turn_.die();
      return;
    }
  }
  if (unit_.reload > 0) --unit_.reload;
  if (unit_.ask_in > 0) --unit_.ask_in;
  if (unit_.think_in > 0) --unit_.think_in;

  if (!fight()) {
    if (follows(unit_.order)) {
      follow();
    } else if (unit_.order != Order::none && !walk()) {
      finish_order();
    }
  }

  const Pressure pressure = feel_neighbours();
  if (may_stop_short_ && pressure.resting_ahead > 0) {
    if (follows(unit_.order)) {
      halt();
    } else {
      finish_order();
    }
  }
  const bool settled = !move(pressure) && !unit_.walking() && unit_.foe == Id::none && unit_.reload == 0;
  if (settled && (unit_.order == Order::none || (follows(unit_.order) && unit_.way.empty()))) {
    unit_.ask_in = 0;
    turn_.sleep();
  }
}

void UnitTurn::read_mail() {
  for (const Mail& mail : turn_.inbox()) {
    if (const auto* strike = mail.as<Strike>()) {
      unit_.health = static_cast<uint16_t>(std::max(unit_.health - strike->damage, 0));
      if (unit_.foe == Id::none && looks_for_trouble()) take_on(mail.sender);
    } else if (const auto* leg = mail.as<Leg>()) {
      take(*leg);
    } else if (mail.as<Expect>() != nullptr) {
      unit_.more_orders = true;
      if (unit_.order == Order::none || unit_.order == Order::guard) finish_order();
    } else if (mail.as<Hail>() != nullptr && mail.sender == service_id<Planner>(turn_.self().owner)) {
      turn_.send_far(mail.sender, Here{at_});
    }
  }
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
    if (unit_.order != Order::none) take_way(leg);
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
  take_way(leg);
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

void UnitTurn::finish_order() {
  halt();
  unit_.order = Order::none;
  unit_.subject = Id::none;
  unit_.way.clear();
  unit_.pace = unit_.stalled = unit_.ask_in = 0;
  unit_.next_point = 0;
  unit_.unfinished = unit_.straight = false;
  if (!unit_.more_orders) return;
  unit_.more_orders = false;
  report(Report::Need::next_order);
}

void UnitTurn::report(Report::Need need) {
  if (unit_.ask_in > 0) return;
  unit_.ask_in = patience_ticks;
  turn_.send_far(
      service_id<Planner>(turn_.self().owner),
      Report{need, unit_.journey, unit_.next_point, static_cast<uint8_t>(type_.size), at_, unit_.goal, unit_.subject});
}

void UnitTurn::follow() {
  const auto* leader = turn_.find<Unit>(unit_.subject);
  if (leader != nullptr) {
    const bool escorting = unit_.order == Order::escort;
    const Point beside = leader->at + unit_.place();
    const bool in_place = escorting && turn_.ground().clear_line(leader->at, beside, half_);
    // Aiming a step ahead keeps an escort level with its leader, not a step behind.
    const Point spot = in_place ? beside + leader->state.heading() : leader->at;
    if (sees(spot)) {
      unit_.way.clear();
      unit_.unfinished = false;
      unit_.goal = leader->at;
      const int32_t close_enough = in_place ? steps_per_tile / 8 : following_distance + settings_.largest_radius;
      if (within(at_, spot, close_enough) && !(in_place && leader->state.walking())) {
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
