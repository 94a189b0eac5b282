// What the roles tell one another. docs/operators/cluster.md follows them through a tick.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/layout.h"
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
  accounts
};

struct Hello {
  bool is_worker = false;
  bool leaving = false;
  uint64_t steps = 0;  // Rises while a worker gets on with something long. From a gateway, the tick that it has run.
  std::vector<uint64_t> rules;  // Of each game that it has.

  static auto fields(auto& self) { return std::tie(self.is_worker, self.leaving, self.steps, self.rules); }
};

struct Heartbeat {
  std::string game;
  uint64_t rules = 0;
  bool over = false;  // Its epoch has ended at a checkpoint.

  static auto fields(auto& self) { return std::tie(self.game, self.rules, self.over); }
};

struct Roster {
  // Both are in ascending order.
  std::vector<Player> players;   // Those who are connected to a gateway.
  std::vector<Player> scripted;  // Computer players that it plays, with its clients' help.
  bool has_helpers = false;

  bool operator==(const Roster&) const = default;
  static auto fields(auto& self) { return std::tie(self.players, self.scripted, self.has_helpers); }
};

// A gateway's answer to the call for a tick.
struct InputBatch {
  // How many inputs come before a numbered command, and how many it made.
  struct Command {
    uint32_t first = 0;
    uint32_t count = 0;

    static auto fields(auto& self) { return std::tie(self.first, self.count); }
  };

  std::string entry;              // As in the journal.
  std::vector<Command> commands;  // One for each of its requests.
  std::optional<Roster> roster;

  static auto fields(auto& self) { return std::tie(self.entry, self.commands, self.roster); }
};

// A tick that is durable, and what to do after it. An epoch's first runs nothing, and names a checkpoint.
struct TickPlan {
  struct Gateway {
    Member member = 0;
    bool is_new = false;
    std::optional<Roster> roster;  // If anyone lacks it.

    static auto fields(auto& self) { return std::tie(self.member, self.is_new, self.roster); }
  };

  LogPosition manifest = 0;
  std::string entry;
  std::vector<Member> workers;       // Those that run the tick.
  std::optional<Layout> new_layout;  // From its end.
  std::vector<Gateway> gateways;
  bool wants_scripts = false;
  bool wants_samples = false;
  bool wants_totals = false;
  bool wants_checkpoint = false;

  std::vector<Member> workers_after() const { return new_layout ? new_layout->workers() : workers; }
  bool changes_workers() const { return !std::ranges::is_permutation(workers, workers_after()); }
  // Before or after.
  std::vector<Member> all_workers() const { return Layout{{workers}, {workers_after()}}.workers(); }

  static auto fields(auto& self) {
    return std::tie(self.manifest, self.entry, self.workers, self.new_layout, self.gateways, self.wants_scripts,
                    self.wants_samples, self.wants_totals, self.wants_checkpoint);
  }
};

// For the monitor.
struct MappedRegion : RegionLoad {
  static auto fields(auto& self) { return std::tie(self.key, self.entities, self.load, self.player); }
};

// What a worker tells a gateway of one tick.
struct FeedUpdate {
  struct Check {
    RegionKey key;
    uint64_t hash = 0;

    static auto fields(auto& self) { return std::tie(self.key, self.hash); }
  };

  std::string step;   // Crossings and notices, if it ran the tick.
  std::string state;  // Regions, border copies and services, if it has a share afterwards.
  std::optional<Check> check;

  static auto fields(auto& self) { return std::tie(self.step, self.state, self.check); }
};

// The workers' add up to the world's.
struct WorldTotals {
  uint64_t hash = 0;
  uint64_t entities = 0;
  uint64_t moving = 0;
  uint64_t idle = 0;
  uint64_t deaths = 0;

  static auto fields(auto& self) { return std::tie(self.hash, self.entities, self.moving, self.idle, self.deaths); }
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

  static auto fields(auto& self) {
    return std::tie(self.border_bytes, self.crossing_bytes, self.far_message_bytes, self.loan_bytes,
                    self.handover_bytes, self.feed_bytes, self.crossings, self.regions_moved);
  }
};

template <class Counts>
void add_to(Counts& sum, const Counts& more) {
  std::apply([&](auto&... total) { std::apply([&](auto... part) { ((total += part), ...); }, Counts::fields(more)); },
             Counts::fields(sum));
}

// A worker's report on a tick.
struct TickReply {
  struct Orders {
    Player player = 0;
    std::string entry;

    static auto fields(auto& self) { return std::tie(self.player, self.entry); }
  };

  std::vector<Orders> scripted;  // For the next tick.
  int64_t load_microseconds = 0;
  std::vector<RegionSample> samples;
  WorldTotals totals;
  Traffic traffic;

  static auto fields(auto& self) {
    return std::tie(self.scripted, self.load_microseconds, self.samples, self.totals, self.traffic);
  }
};

}  // namespace myriad::cluster
