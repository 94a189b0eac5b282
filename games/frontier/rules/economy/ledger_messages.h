// What reaches a ledger: from its player's commands, from its own entities, and from other ledgers.
#pragma once

#include <cstdint>

#include "frontier/rules/planning/directive.h"

namespace frontier {

// A login, or a defeated player's wish to begin again.
struct Settle {
  bool again = false;
  bool as_camp = false;  // The mission's bandits: one building, and no economy.
  Player beside = 0;     // The friend whose invitation was used.
  Point near;            // That friend's home.

  void validate(Validator& check) const;
  static void describe(Describe<Settle>& settle);
};

// The player is still connected.
struct Attend {
  static void describe(Describe<Attend>& attend) { attend.name("attend"); }
};

struct Commission {
  uint8_t type = 0;
  Point at;
  Directive builders;

  void validate(Validator& check) const;
  static void describe(Describe<Commission>& commission);
};

// A unit to train, or an upgrade to study.
struct Job {
  bool upgrade = false;
  uint8_t type = 0;

  void validate(Validator& check) const;
  template <class Record>
  static void describe_fields(Describe<Record>& job) {
    job.field("upgrade", &Job::upgrade);
    job.field("type", &Job::type).range(0, most_upgrades - 1);
  }
  static void describe(Describe<Job>& job) { describe_fields(job); }
};

// Any other command. Each act uses only some of the fields.
struct Petition {
  enum class Act : uint8_t {
    enqueue,
    cancel,
    rally,
    pull_down,
    invoke,
    ally,
    break_with,
    invite,
    drop_shield,
    resign,
    raid
  };

  Act act = Act::enqueue;
  Id building = Id::none;
  Job job;
  uint32_t number = 0;  // A place in a queue, a spell, a resource, a player, a code or a count.
  Point at;
  Id deposit = Id::none;

  void validate(Validator& check) const;
  static void describe(Describe<Petition>& petition);
};

// From a building, once it has its plot and again once it is finished.
struct Stands {
  uint8_t type = 0;
  Point at;
  bool finished = false;

  void validate(Validator& check) const;
  static void describe(Describe<Stands>& stands);
};

struct Razed {
  enum class Cause : uint8_t { destroyed, pulled_down, misplaced };

  Cause cause = Cause::destroyed;
  Player by = 0;
  Players also_by = {};

  static void validate(Validator& check) { check.needs_sender("a building"); }
  static void describe(Describe<Razed>& razed);
};

struct SeekDepot {
  Point from;

  static void validate(Validator& check) { check.needs_sender("a worker"); }
  static void describe(Describe<SeekDepot>& seek);
};

// The answer, to the worker.
struct DepotFound {
  bool exists = false;
  Point at;

  static void describe(Describe<DepotFound>& found);
};

// From a holy site. The player is told of it too.
struct SiteChanged {
  Point at;
  bool held = false;

  static void validate(Validator& check) { check.needs_sender("a holy site"); }
  static void describe(Describe<SiteChanged>& changed);
};

// From one ledger to another.
struct Envoy {
  enum class Word : uint8_t { offer, accept, end, invited, trophy };

  Word word = Word::offer;

  static void validate(Validator& check) { check.needs_sender("a ledger"); }
  static void describe(Describe<Envoy>& envoy);
};

// A ledger's timers.
struct Due {
  enum class What : uint8_t { job, shield, absence };

  What what = What::job;
  Id building = Id::none;

  static void validate(Validator& check) { check.needs_sender("a ledger's timer"); }
  static void describe(Describe<Due>& due);
};

}  // namespace frontier
