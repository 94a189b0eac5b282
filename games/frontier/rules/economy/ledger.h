// Each player's ledger is the one authority on their goods, supply, queues, upgrades, heroes, powers and alliances.
// A command is checked against it when it is given, for a prompt answer, and again when it lands.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontier/rules/briefing.h"
#include "frontier/rules/economy/ledger_messages.h"
#include "myriad/service.h"

namespace frontier {

inline constexpr size_t most_fallen = 1024;
inline constexpr size_t most_supplied_units = 1 << 17;

constexpr bool has_bit(uint32_t bits, size_t number) { return number < 32 && (bits >> number & 1U) != 0; }

struct JobTerms {
  const std::string& name;
  const std::string& building;
  const Goods& cost;
  int32_t ticks = 0;
  int32_t supply = 0;
};

JobTerms terms_of(const Settings& settings, Job job);

// What was taken for an order, which is what a refund gives back, whatever the balance has said since.
struct Payment {
  bool known = false;  // A stored world may lack it, and then the balance's price is refunded.
  Goods goods;
  int32_t supply = 0;

  static void describe(Describe<Payment>& payment);
};

struct QueuedJob : Job {
  Payment paid;

  static void describe(Describe<QueuedJob>& job);
};

struct Holding {
  Id id = Id::none;
  Point at;
  uint8_t type = 0;
  bool finished = false;
  bool paid_for = false;
  Payment paid;
  Bounded<QueuedJob, most_jobs> jobs;
  Tick done_at = 0;
  bool rallies = false;
  Point rally;
  Id rally_deposit = Id::none;
  Resource rally_resource = Resource::food;

  static void describe(Describe<Holding>& holding);
};

// A realm has one hero of each type, who comes back with all that it has learnt.
struct HeroRoll {
  uint8_t type = 0;
  uint16_t experience = 0;
  bool alive = false;

  static void describe(Describe<HeroRoll>& hero);
};

// The supply that a living unit took, which is what its death frees. It is kept here so that units' rows stay small.
struct SuppliedUnit {
  Id id = Id::none;
  int32_t supply = 0;

  static void describe(Describe<SuppliedUnit>& unit);
};

struct HeldSite {
  Point at;
  Tick since = 0;
  uint32_t powers = 0;  // A bit for each spell.

  static void describe(Describe<HeldSite>& site);
};

struct Ledger {
  bool settled = false;
  bool defeated = false;
  Point home;
  Tick settled_at = 0;
  uint32_t starts = 0;
  std::vector<Id> first_units;  // Until the hall is sure of its ground.
  Goods goods;
  int32_t supply = 0;
  std::vector<Holding> holdings;
  std::vector<SuppliedUnit> units;  // One that is missing, as in a stored world, frees what its type takes.
  uint32_t upgrades = 0;            // A bit for each.
  uint32_t upgrades_begun = 0;
  std::vector<HeroRoll> heroes;
  std::vector<HeldSite> sites;  // The longest held first.
  std::vector<Tick> powers_ready_at;

  Realm realm;  // As last published.
  Tick shield_until = 0;
  Players offers_made;
  Players offers_received;
  uint32_t invitation = 0;
  Stewardship steward;

  Tally tally;
  // As of when the player was last known to be there.
  Tick seen_at = 0;
  Tally seen_tally;
  Players raiders;
  bool watching_absence = false;

  std::vector<Fell> fallen;  // In a workload, waiting to be replaced.

  const Holding* holding(Id id) const;
  bool has_finished(const Settings& settings, std::string_view building) const;
  int32_t most_supply(const Settings& settings) const;
  bool has_power(size_t spell) const;
  Tick power_ready_at(size_t spell) const { return spell < powers_ready_at.size() ? powers_ready_at[spell] : 0; }

  // Why it cannot be done now, or nothing.
  std::string validate_building(const Settings& settings, uint8_t type) const;
  std::string validate_petition(const Settings& settings, Tick now, const Petition& petition) const;
  std::string validate_beginning_again(const Settings& settings, Tick now) const;

  void step(ServiceTurn& turn);
  void validate(Validator& check) const;
  static void describe(Describe<Ledger>& ledger);
};

}  // namespace frontier
