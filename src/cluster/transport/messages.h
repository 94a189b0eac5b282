// What the roles tell one another. docs/maintainers/cluster.md follows them through a tick.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "cluster/layout.h"
#include "cluster/transport/codec.h"
#include "cluster/transport/link.h"
#include "server/monitor/region_load.h"

namespace myriad::cluster {

// One attempt to run the world, from a checkpoint until something fails. Nothing from an earlier one is heeded.
using Epoch = uint64_t;

enum class Topic : uint8_t {
  // To and from the coordinator.
  hello,
  heartbeat,
  call,
  batch,
  plan,
  done,
  saved,
  requests,
  // From workers.
  query,
  reply,
  arbitration,
  far_messages,
  crossings,
  shared_state,
  handover,
  holdings,
  borders,
  feed,
  samples,
  // From gateways, at no particular moment.
  wants_samples,
  chat,
  order,
  accounts,
  relay
};

struct Hello {
  bool is_worker = false;
  bool leaving = false;
  uint64_t steps = 0;  // Rises while a worker gets on with something long. From a gateway, the tick that it has run.
  std::vector<uint64_t> rules;  // Of each game that it has.

  static void describe(Describe<Hello>& hello) {
    hello.field("is_worker", &Hello::is_worker);
    hello.field("leaving", &Hello::leaving);
    hello.field("steps", &Hello::steps);
    hello.field("rules", &Hello::rules);
  }
};

struct Heartbeat {
  std::string game;
  uint64_t rules = 0;
  bool over = false;  // Its epoch has ended at a checkpoint.

  static void describe(Describe<Heartbeat>& heartbeat) {
    heartbeat.field("game", &Heartbeat::game);
    heartbeat.field("rules", &Heartbeat::rules);
    heartbeat.field("over", &Heartbeat::over);
  }
};

struct Roster {
  // Each list is in ascending order.
  std::vector<Player> players;   // Those who are connected to a gateway.
  std::vector<Player> scripted;  // Computer players that it plays, with its clients' help.
  bool has_helpers = false;
  // What an operator is looking at, wherever in the world it is.
  std::vector<Player> watched_players = {};
  std::vector<Id> watched_entities = {};
  std::vector<RegionKey> watched_regions = {};

  bool operator==(const Roster&) const = default;
  static void describe(Describe<Roster>& roster) {
    roster.field("players", &Roster::players);
    roster.field("scripted", &Roster::scripted);
    roster.field("has_helpers", &Roster::has_helpers);
    roster.field("watched_players", &Roster::watched_players);
    roster.field("watched_entities", &Roster::watched_entities);
    roster.field("watched_regions", &Roster::watched_regions);
  }
};

// A gateway's answer to the call for a tick.
struct InputBatch {
  // How many inputs come before a numbered command, and how many it made.
  struct Command {
    uint32_t first = 0;
    uint32_t count = 0;

    static void describe(Describe<Command>& command) {
      command.field("first", &Command::first);
      command.field("count", &Command::count);
    }
  };

  std::string entry;              // As in the journal.
  std::vector<Command> commands;  // One for each of its requests.
  Optional<Roster> roster;

  static void describe(Describe<InputBatch>& batch) {
    batch.field("entry", &InputBatch::entry);
    batch.field("commands", &InputBatch::commands);
    batch.field("roster", &InputBatch::roster);
  }
};

// A tick that is durable, and what to do after it. An epoch's first runs nothing, and names a checkpoint.
struct TickPlan {
  struct Gateway {
    Member member = 0;
    bool is_new = false;
    Optional<Roster> roster;  // If anyone lacks it.

    static void describe(Describe<Gateway>& gateway) {
      gateway.field("member", &Gateway::member);
      gateway.field("is_new", &Gateway::is_new);
      gateway.field("roster", &Gateway::roster);
    }
  };

  LogPosition manifest = 0;
  std::string entry;
  std::vector<Member> workers;  // Those that run the tick.
  Optional<Layout> new_layout;  // From its end.
  std::vector<Gateway> gateways;
  bool wants_scripts = false;
  bool wants_samples = false;
  bool wants_totals = false;
  bool wants_checkpoint = false;

  std::vector<Member> workers_after() const { return new_layout ? new_layout->workers() : workers; }
  bool changes_workers() const { return !std::ranges::is_permutation(workers, workers_after()); }
  // Before or after.
  std::vector<Member> all_workers() const { return Layout{{workers}, {workers_after()}}.workers(); }
  bool is_sound() const { return !new_layout || new_layout->is_sound(); }

  static void describe(Describe<TickPlan>& plan) {
    plan.field("manifest", &TickPlan::manifest);
    plan.field("entry", &TickPlan::entry);
    plan.field("workers", &TickPlan::workers);
    plan.field("new_layout", &TickPlan::new_layout);
    plan.field("gateways", &TickPlan::gateways);
    plan.field("wants_scripts", &TickPlan::wants_scripts);
    plan.field("wants_samples", &TickPlan::wants_samples);
    plan.field("wants_totals", &TickPlan::wants_totals);
    plan.field("wants_checkpoint", &TickPlan::wants_checkpoint);
  }
};

// For the monitor.
struct MappedRegion : RegionLoad {
  static void describe(Describe<MappedRegion>& region) {
    region.field("key", &MappedRegion::key);
    region.field("entities", &MappedRegion::entities);
    region.field("load", &MappedRegion::load);
    region.field("player", &MappedRegion::player);
  }
};

// What a worker tells a gateway of one tick.
struct FeedUpdate {
  struct Check {
    RegionKey key;
    uint64_t hash = 0;

    static void describe(Describe<Check>& check) {
      check.field("key", &Check::key);
      check.field("hash", &Check::hash);
    }
  };

  std::string step;   // Crossings and notices, if it ran the tick.
  std::string state;  // Regions, border copies and services, if it has a share afterwards.
  Optional<Check> check;

  static void describe(Describe<FeedUpdate>& update) {
    update.field("step", &FeedUpdate::step);
    update.field("state", &FeedUpdate::state);
    update.field("check", &FeedUpdate::check);
  }
};

// The workers' add up to the world's.
struct WorldTotals {
  uint64_t hash = 0;
  uint64_t entities = 0;
  uint64_t moving = 0;
  uint64_t idle = 0;
  uint64_t deaths = 0;

  static void describe(Describe<WorldTotals>& totals) {
    totals.field("hash", &WorldTotals::hash);
    totals.field("entities", &WorldTotals::entities);
    totals.field("moving", &WorldTotals::moving);
    totals.field("idle", &WorldTotals::idle);
    totals.field("deaths", &WorldTotals::deaths);
  }
};

struct Traffic {
  uint64_t border_bytes = 0;
  uint64_t crossing_bytes = 0;
  uint64_t far_message_bytes = 0;
  uint64_t loan_bytes = 0;
  uint64_t handover_bytes = 0;
  uint64_t feed_bytes = 0;
  uint64_t crossings = 0;
  uint64_t regions_moved = 0;

  static void describe(Describe<Traffic>& traffic) {
    traffic.field("border_bytes", &Traffic::border_bytes);
    traffic.field("crossing_bytes", &Traffic::crossing_bytes);
    traffic.field("far_message_bytes", &Traffic::far_message_bytes);
    traffic.field("loan_bytes", &Traffic::loan_bytes);
    traffic.field("handover_bytes", &Traffic::handover_bytes);
    traffic.field("feed_bytes", &Traffic::feed_bytes);
    traffic.field("crossings", &Traffic::crossings);
    traffic.field("regions_moved", &Traffic::regions_moved);
  }
};

// Every field must be a `uint64_t`.
template <class Counts>
void add_to(Counts& sum, const Counts& more) {
  for (const Field& field : type_of<Counts>().fields)
    *static_cast<uint64_t*>(field.in(&sum)) += *static_cast<const uint64_t*>(field.in(&more));
}

// A worker's report on a tick.
struct TickReply {
  struct Orders {
    Player player = 0;
    std::string entry;

    static void describe(Describe<Orders>& orders) {
      orders.field("player", &Orders::player);
      orders.field("entry", &Orders::entry);
    }
  };

  std::vector<Orders> scripted;  // For the next tick.
  int64_t load_microseconds = 0;
  std::vector<RegionSample> samples;
  WorldTotals totals;
  Traffic traffic;

  static void describe(Describe<TickReply>& reply) {
    reply.field("scripted", &TickReply::scripted);
    reply.field("load_microseconds", &TickReply::load_microseconds);
    reply.field("samples", &TickReply::samples);
    reply.field("totals", &TickReply::totals);
    reply.field("traffic", &TickReply::traffic);
  }
};

}  // namespace myriad::cluster
