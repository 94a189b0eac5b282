#include "frontier/rules/messages.h"

namespace frontier {

void validate_errand(Validator& check, Order order, uint8_t which) {
  if (order == Order::gather) check.index("which", which, resources.size());
  if (order == Order::cast) check.index("which", which, check.settings<Settings>().spells.size());
}

Point Leg::place_of(Point at) const {
  const auto scaled = [](int32_t steps, int32_t scale) {
    return static_cast<int32_t>(int64_t{steps} * scale / full_scale);
  };
  constexpr int32_t farthest_place = tiles(100);
  return at_most({scaled(at.x - centre.x, scale_x), scaled(at.y - centre.y, scale_y)}, farthest_place);
}

void Leg::validate(Validator& check) const { validate_errand(check, order, which); }

void Leg::describe(Describe<Leg>& leg) {
  leg.name("leg");
  leg.sent_by({Sender::service});
  leg.standing();
  // Fields that change together are kept together, which shortens a difference.
  leg.field("order", &Leg::order).choices(order_names);
  leg.field("journey", &Leg::journey).range(0, journey_numbers - 1);
  leg.field("goal", &Leg::goal);
  leg.field("pace", &Leg::pace).range(0, 127);
  leg.field("centre", &Leg::centre);
  leg.field("scale_x", &Leg::scale_x).range(0, full_scale);
  leg.field("scale_y", &Leg::scale_y).range(0, full_scale);
  leg.field("subject", &Leg::subject);
  leg.field("use", &Leg::use).choices({"order", "next", "reroute", "continued"});
  leg.field("after", &Leg::after).range(0, journey_numbers - 1);
  leg.field("first", &Leg::first).range(0, most_route_points);
  leg.field("way", &Leg::way);
  leg.field("unfinished", &Leg::unfinished);
  leg.field("more_orders", &Leg::more_orders);
  leg.field("beside", &Leg::beside).offset();
  leg.field("site", &Leg::site);
  leg.field("which", &Leg::which).range(0, most_spells - 1);
}

void Report::describe(Describe<Report>& report) {
  report.name("report");
  report.field("need", &Report::need).choices({"more_way", "new_way", "way_to_subject", "next_order"});
  report.field("journey", &Report::journey).range(0, journey_numbers - 1);
  report.field("next_point", &Report::next_point).range(0, most_route_points);
  report.field("size", &Report::size).range(0, max_unit_size);
  report.field("at", &Report::at);
  report.field("goal", &Report::goal);
  report.field("subject", &Report::subject);
  report.field("to_a_site", &Report::to_a_site);
}

void Here::describe(Describe<Here>& here) {
  here.name("here");
  here.field("at", &Here::at);
}

void Reshaped::describe(Describe<Reshaped>& reshaped) {
  reshaped.name("reshaped");
  reshaped.field("how", &Reshaped::how).choices({"raised", "razed", "painted", "restored"});
  reshaped.field("at", &Reshaped::at);
  reshaped.field("width", &Reshaped::width).range(1, 31);
}

void Unreachable::describe(Describe<Unreachable>& unreachable) {
  unreachable.name("unreachable");
  unreachable.field("goal", &Unreachable::goal);
  unreachable.field("nearest", &Unreachable::nearest);
}

void Fell::validate(Validator& check) const {
  check.needs_sender("a unit");
  check.index("type", type, check.settings<Settings>().types.size());
}

void Fell::describe(Describe<Fell>& fell) {
  fell.name("fell");
  fell.server_only();
  fell.field("type", &Fell::type).range(0, most_unit_types - 1);
  fell.field("squad", &Fell::squad).range(0, most_squads - 1);
  fell.field("at", &Fell::at);
  fell.field("goal", &Fell::goal);
  fell.field("experience", &Fell::experience);
  fell.field("by", &Fell::by).range(0, last_player);
  fell.field("unlisted", &Fell::unlisted);
  fell.field("also_by", &Fell::also_by).range(0, last_player);
}

}  // namespace frontier
