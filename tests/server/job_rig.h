// A server of herds with helping clients, and a tally of its journal against what each job should have given.
#pragma once

#include <map>
#include <tuple>

#include "client/jobs/job_runner.h"
#include "herds.h"
#include "protocol/jobs/messages.h"
#include "rig.h"

namespace myriad::testing {

enum class Conduct : uint8_t {
  honest,
  lies,           // Always, and the same as every other liar.
  lies_if_safe,   // Only when the whole panel is in on it.
  orders_others,  // Likewise, with an order to another herd's beast.
  babbles,        // Likewise, with bytes that are no answer.
  stalls,
  declines,
  leaves  // With each job in hand, and comes back.
};

struct JobHelper {
  BitsPeer& peer;
  Conduct conduct = Conduct::honest;
  std::map<std::pair<Player, size_t>, size_t> offers = {};  // By herd and thought.
  size_t lies = 0;

  size_t offers_in_all() const;
  protocol::HelperRole role() const { return peer.heard<protocol::HelperStatus>().back().role; }
};

struct JobTally {
  size_t right = 0;
  size_t wrong = 0;
  size_t illegal = 0;  // Given to a beast of another herd.
  size_t unasked = 0;  // For no job, or for one that had its result.
  Tick longest_wait = 0;
};

struct JobRig : Rig {
  explicit JobRig(int64_t herds, GatewayOptions chosen = {}, uint64_t seed = 1, ReplicationMode mode = {Fog::open});

  JobHelper& enlist(Conduct conduct = Conduct::honest, int32_t reputation = full_reputation,
                    const std::string& address = "");
  void enlist_many(size_t count, Conduct conduct = Conduct::honest);
  void play(int ticks);
  int32_t reputation_of(const JobHelper& helper) const;
  // Jobs that should have had their results by now.
  size_t lost() const;
  double jobs(const std::string& which) const { return metric("myriad_jobs_" + which + "_total"); }
  void give_beast(Player owner, Point at);

  std::deque<JobHelper> helpers;
  JobTally tally;
  std::vector<std::vector<Input>> journaled;

 private:
  void note_journaled(std::span<const Input> inputs);
  void answer(JobHelper& helper, const Task& task, size_t conspirators);

  JobRunner runner_;
  std::map<std::tuple<Tick, Player, uint8_t>, Point> awaited_;
};

}  // namespace myriad::testing
