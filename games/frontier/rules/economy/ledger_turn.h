// One tick of a ledger. Its parts are in ledger_turn.cpp (mail, losses and powers), ledger_works.cpp (buildings and
// their queues), ledger_settling.cpp (starts and absences) and ledger_diplomacy.cpp.
#pragma once

#include <string>

#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/economy/plot.h"
#include "frontier/rules/units/unit.h"

namespace frontier {

// The oldest makes room.
inline void remember(Players& players, Player player) {
  if (includes(players, player)) return;
  if (players.full()) players.pop_front();
  players.push_back(player);
}

class LedgerTurn {
 public:
  LedgerTurn(ServiceTurn& turn, Ledger& ledger) : turn_(turn), ledger_(ledger), settings_(turn.settings<Settings>()) {}

  void run();

 private:
  void read(const Mail& mail);
  void grant(const Petition& petition);
  // True if there is an objection, which the player is then told.
  bool deny(const std::string& objection);
  // At its goal. Its supply has been taken already.
  Id spawn_unit(const Unit& unit, int32_t supply);
  void on_unit_died(Id unit, const Fell& fell);
  void credit_killers(const Killers& killers);
  void replace_fallen();
  void change_site(const SiteChanged& change);
  void invoke(uint8_t spell, Point at);
  void direct(Directive directive);

  Holding* holding(Id id) { return const_cast<Holding*>(ledger_.holding(id)); }
  void commission(const Commission& commission);
  void on_building_placed(Id building, const Stands& stands);
  void on_building_razed(Id building, const Razed& razed);
  void point_to_depot(Id worker, Point from);
  void enqueue(Holding& building, Job job);
  void cancel(Holding& building, size_t place);
  void start_next_job(Holding& building);
  void finish_job(Id building);
  void train(const Holding& building, const QueuedJob& job);
  void research(uint8_t upgrade);
  bool is_hero(uint8_t type) const;
  HeroRoll& roll_of(uint8_t type);

  void receive(const Settle& arrival);
  void settle(const Settle& arrival);
  bool settle_elsewhere();
  void found(const std::string& building);
  void spawn_first_units(const std::vector<Plot>& taken);
  // It takes supply, and no goods.
  Id spawn_free_unit(const Unit& unit);
  void raid(uint32_t count, Point target);
  void attend();
  void check_absence();
  void lose();

  void send(Player to, Envoy::Word word);
  void offer_alliance(Player other);
  void hear(Player other, Envoy::Word word);
  void join(Player other);
  void end_alliance(Player other);

  ServiceTurn& turn_;
  Ledger& ledger_;
  const Settings& settings_;
};

}  // namespace frontier
