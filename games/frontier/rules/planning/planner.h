// Each player's planner turns orders into routes, one search for a group, and hands them out leg by leg.
// It plans on the ground as its player knows it, so that no route betrays an edit that is out of sight.
// Its budget is counted in the navigator's work: what it cannot afford on this tick waits for the next.
#pragma once

#include <cstdint>
#include <vector>

#include "frontier/rules/planning/directive.h"
#include "frontier/rules/planning/known_ground.h"
#include "myriad/service.h"

namespace frontier {

inline constexpr int32_t planner_work_per_tick = 2000;
inline constexpr int32_t most_planner_credit = 10 * planner_work_per_tick;
inline constexpr uint32_t most_work_per_search = 50'000;
// When one of the planner's lists is full, its oldest entry is served at once or, if it is only a memory, forgotten.
inline constexpr size_t most_waiting_parties = 4096;
inline constexpr size_t most_waiting_reports = 4096;
inline constexpr size_t most_journeys = 256;
inline constexpr size_t most_queued_orders = 256;

// A route that a group is on, or that others nearby may share.
struct Journey {
  uint16_t number = 0;
  uint8_t size = 0;
  bool partial = false;  // The search must go on from the last point.
  uint16_t handed_out = 0;
  Tick made = 0;
  Tick used = 0;
  Point wanted;
  Point goal;  // Short of `wanted` when that cannot be reached.
  std::vector<Point> points;
  std::vector<Id> members;

  static void describe(Describe<Journey>& journey);
};

// Part of an order, waiting for its search.
struct Party {
  Leg leg;
  uint8_t size = 0;
  std::vector<Member> members;
  bool to_a_site = false;

  static void describe(Describe<Party>& party);
};

struct WaitingReport {
  Id unit = Id::none;
  Tick since = 0;
  Report report;

  static void describe(Describe<WaitingReport>& waiting);
};

struct Planner {
  int32_t debt = 0;  // Work spent beyond the credit; it is paid off as ticks pass.
  Tick debt_at = 0;
  Tick resume_at = 0;
  uint16_t last_journey = 0;
  std::vector<Party> parties;
  std::vector<WaitingReport> reports;
  std::vector<WaitingReport> seekers;  // Followers whose leaders have been hailed.
  std::vector<Journey> journeys;
  std::vector<Directive> queue;
  KnownGround ground;

  void step(ServiceTurn& turn);
  static void describe(Describe<Planner>& planner);
};

}  // namespace frontier
