// Frontier's duties as jobs.
#include <map>
#include <set>

#include "client/jobs/job_runner.h"
#include "protocol/jobs/frames.h"
#include "protocol/jobs/messages.h"
#include "rig.h"
#include "sim/game/scripted_players.h"

namespace myriad::testing {
namespace {

BitsPeer& registered_peer(Rig& rig) {
  AccountRegistry& registry = rig.server->gateway().registry();
  const Player player =
      registry.create_account("helper " + std::to_string(rig.bits_peers.size()), "", SIZE_MAX)->player;
  return rig.bits(0, {.token = registry.issue_token(player)});
}

TEST(FrontierJobs, HelpersGiveWhatTheServerWouldHaveForEveryDutyThatGoesOut) {
  Rig rig({.replication = {Fog::open},
           .jobs = {.trials = 0, .sample_percent = 100, .least_microseconds = 0},
           .job_seed = 1});
  // By tick and brief. The journal is written while the world is still at the tick on which they fell due.
  std::map<std::pair<Tick, uint64_t>, std::vector<Value>> from_whole_world;
  rig.journal.reader = [&](std::span<const Input> /*inputs*/) {
    const Survey survey(*rig.world);
    for (const Player player : computer_players(survey)) {
      for (const JobKind& job : rig.game.jobs->table) {
        if (const Value brief = job.duty.brief(survey, player))
          from_whole_world[{rig.world->tick(), brief.hash()}] = job.duty.perform(survey, brief);
      }
    }
  };
  for (int nth = 0; nth < 6; ++nth) registered_peer(rig).client.request(Value::of(protocol::SetHelping{}));
  JobRunner runner;
  std::set<std::string_view> done;
  while (rig.world->tick() < 1500) {
    rig.tick();
    for (BitsPeer& peer : rig.bits_peers) {
      while (const std::optional<Task> task = peer.client.next_task()) {
        const JobKind& job = rig.game.jobs->table[task->job];
        const std::vector<Value> commands = task->perform(rig.world->terrain());
        const std::string answer = protocol::write_answer(job, commands);
        ASSERT_NE(answer, "") << job.duty.name << " gave a command that its job does not list";
        ASSERT_EQ(answer, protocol::write_answer(job, from_whole_world.at({task->scene.tick(), task->brief.hash()})))
            << job.duty.name << " reads more than its scene, at tick " << rig.world->tick();
        if (!commands.empty()) done.insert(job.duty.name);
        rig.network.write(peer.connection, false, runner.answer(*task));
      }
    }
  }
  EXPECT_EQ(done, (std::set<std::string_view>{"analysis", "army", "economy", "settlement"}));
  EXPECT_GT(rig.metric("myriad_jobs_verified_total"), 0.9 * rig.metric("myriad_jobs_total"));
  EXPECT_EQ(rig.metric("myriad_helpers_excluded_total") + rig.metric("myriad_jobs_declined_total"), 0);
}

TEST(FrontierJobs, NothingGoesOutUnderStrictFogOrForAPerson) {
  Rig rig;
  BitsPeer& peer = registered_peer(rig);
  EXPECT_TRUE(
      has_words(peer.ask(Value::of(protocol::SetHelping{})).as<protocol::Refused>()->reason, "hands out no jobs"));
  EXPECT_TRUE(rig.game.jobs->covers(Survey(*rig.world), 1));
  EXPECT_FALSE(rig.game.jobs->covers(Survey(*rig.world), peer.client.player()));
}

}  // namespace
}  // namespace myriad::testing
