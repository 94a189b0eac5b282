// One tick of a planner. Its parts are in planning_orders.cpp and planning_reports.cpp.
#pragma once

#include <vector>

#include "frontier/rules/planning/planner.h"

namespace frontier {

class PlannerTurn {
 public:
  PlannerTurn(ServiceTurn& turn, Planner& planner) : turn_(turn), planner_(planner) {}

  void run();

 private:
  struct Batch {
    Leg leg;
    std::vector<Id> to;
  };

  bool can_afford_a_search() const { return planner_.debt < most_planner_credit; }
  void spend(uint32_t work);
  uint16_t next_journey_number();
  void learn(const Mail& mail);
  Navigator& navigator();
  bool clear_line(Point from, Point to, int32_t size);
  Route search(Navigator& navigator, Point from, Point to, uint8_t size);
  Route find(Navigator& navigator, Point from, Point to, uint8_t size);
  // False unless only remembered obstacles bar the way. It forgets those on the best route, so that units go and look.
  bool forget_blocking_obstacles(Point from, Point to, uint8_t size);
  // The player is told when there is no way, unless the goal is a site, which is only to be got near.
  Journey& begin_journey(Route route, Point from, Point to, uint8_t size, bool to_a_site);
  static void start_on(const Journey& journey, Leg& leg);

  void direct(const Directive& directive);
  void release(const std::vector<Member>& members);
  void enqueue(const Directive& directive);
  void route(const Party& party);

  void receive(Id unit, const Report& report);
  void locate(Id leader, Point at);
  void queue_report(const WaitingReport& waiting);
  bool continue_journey(Id unit, const Report& report);
  bool is_still_clear(const Journey& journey);
  void answer(Id unit, const Report& report);
  bool take_next_order(Id unit, const Report& report, Leg& leg);
  void add_to_batch(Id unit, const Leg& leg);

  ServiceTurn& turn_;
  Planner& planner_;
  std::vector<Batch> batches_;
  Navigator* navigator_ = nullptr;  // Null while its overlay is out of date.
};

}  // namespace frontier
