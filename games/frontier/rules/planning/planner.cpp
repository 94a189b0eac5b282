#include "frontier/rules/planning/planner.h"

namespace frontier {

void Journey::describe(Describe<Journey>& journey) {
  journey.field("number", &Journey::number).range(0, journey_numbers - 1);
  journey.field("size", &Journey::size).range(0, max_unit_size);
  journey.field("partial", &Journey::partial);
  journey.field("handed_out", &Journey::handed_out).range(0, most_route_points);
  journey.field("made", &Journey::made);
  journey.field("used", &Journey::used);
  journey.field("wanted", &Journey::wanted);
  journey.field("goal", &Journey::goal);
  journey.field("points", &Journey::points).at_most(most_route_points);
  journey.field("members", &Journey::members).at_most(most_units_per_order);
}

void Party::describe(Describe<Party>& party) {
  party.field("leg", &Party::leg);
  party.field("to_a_site", &Party::to_a_site);
  party.field("size", &Party::size).range(0, max_unit_size);
  party.field("members", &Party::members).at_most(most_units_per_order);
}

void WaitingReport::describe(Describe<WaitingReport>& waiting) {
  waiting.field("unit", &WaitingReport::unit);
  waiting.field("since", &WaitingReport::since);
  waiting.field("report", &WaitingReport::report);
}

void Planner::describe(Describe<Planner>& planner) {
  planner.name("planner");
  planner.field("debt", &Planner::debt);
  planner.field("debt_at", &Planner::debt_at);
  planner.field("resume_at", &Planner::resume_at);
  planner.field("last_journey", &Planner::last_journey).range(0, journey_numbers - 1);
  planner.field("parties", &Planner::parties).at_most(most_waiting_parties);
  planner.field("reports", &Planner::reports).at_most(most_waiting_reports);
  planner.field("seekers", &Planner::seekers).at_most(most_waiting_reports);
  planner.field("journeys", &Planner::journeys).at_most(most_journeys);
  planner.field("queue", &Planner::queue).at_most(most_queued_orders);
  planner.field("ground", &Planner::ground);
}

}  // namespace frontier
