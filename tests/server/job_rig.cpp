#include "job_rig.h"

#include "protocol/jobs/frames.h"
#include "protocol/session/frames.h"

namespace myriad::testing {
namespace {

// A herd's thoughts are far too cheap to go out by default.
GatewayOptions for_herds(GatewayOptions options, uint64_t seed, ReplicationMode mode) {
  options.replication = mode;
  if (options.jobs.least_microseconds == JobLimits().least_microseconds) options.jobs.least_microseconds = 0;
  options.job_seed = seed;
  return options;
}

bool conspires(Conduct conduct) { return conduct >= Conduct::lies && conduct <= Conduct::babbles; }

}  // namespace

size_t JobHelper::offers_in_all() const {
  size_t sum = 0;
  for (const auto& entry : offers) sum += entry.second;
  return sum;
}

JobRig::JobRig(int64_t herds, GatewayOptions chosen, uint64_t seed, ReplicationMode mode)
    : Rig(for_herds(std::move(chosen), seed, mode), "herds", herds, herds::game()) {
  journal.reader = [this](std::span<const Input> inputs) { note_journaled(inputs); };
}

// The world is still at the tick on which this tick's jobs fell due.
void JobRig::note_journaled(std::span<const Input> inputs) {
  journaled.emplace_back(inputs.begin(), inputs.end());
  for (Player herd = 1; herd <= world->charter().seats.scripted; ++herd) {
    for (const Value& command : perform_duties(Survey(*world), herd, herds::duties)) {
      const herds::Drive& drive = *command.as<herds::Drive>();
      awaited_[{drive.asked_at, herd, drive.thought}] = drive.to;
    }
  }
  for (const Input& input : inputs) {
    const auto* drive = input.body.as<herds::Drive>();
    if (drive == nullptr) continue;
    const auto expected = awaited_.extract({drive->asked_at, drive->herd, drive->thought});
    tally.longest_wait = std::max(tally.longest_wait, world->tick() - drive->asked_at);
    ++(Survey(*world).find(drive->beast).head->owner != drive->herd ? tally.illegal
       : expected.empty()                                           ? tally.unasked
       : expected.mapped() == drive->to                             ? tally.right
                                                                    : tally.wrong);
  }
}

size_t JobRig::lost() const {
  const Tick deadline = options.jobs.deadline_ms / 100;
  return static_cast<size_t>(std::ranges::count_if(
      awaited_, [&](const auto& entry) { return std::get<0>(entry.first) + deadline < world->tick(); }));
}

JobHelper& JobRig::enlist(Conduct conduct, int32_t reputation, const std::string& address) {
  BitsPeer& peer = bits_peers.emplace_back(BitsPeer{*this, Client({&game})});
  peer.connection = network.open(protocol::binary_subprotocol, address);
  // With a token, so that no thread's timing decides the tick on which it joins.
  AccountRegistry& registry = server->gateway().registry();
  Account account = *registry.create_account("helper " + std::to_string(helpers.size()), "", SIZE_MAX);
  account.reputation = reputation;
  registry.update(account);
  peer.client.log_in({.token = registry.issue_token(account.player)});
  peer.client.request(Value::of(protocol::SetHelping{}));
  return helpers.emplace_back(JobHelper{peer, conduct});
}

void JobRig::enlist_many(size_t count, Conduct conduct) {
  for (; count > 0; --count) enlist(conduct);
}

int32_t JobRig::reputation_of(const JobHelper& helper) const {
  return server->gateway().registry().find(helper.peer.client.player())->reputation;
}

void JobRig::give_beast(Player owner, Point at) {
  server->submit({{{.body = Value::of(herds::Beast{at}), .at = at, .owner = owner},
                   {derive_id(Id{owner}, world->tick() + 1, 0)}}});
}

void JobRig::play(int ticks) {
  for (; ticks > 0; --ticks) {
    tick();
    std::vector<std::pair<JobHelper*, Task>> offered;
    std::map<uint64_t, size_t> conspirators;
    for (JobHelper& helper : helpers) {
      while (std::optional<Task> task = helper.peer.client.next_task()) {
        conspirators[task->id] += conspires(helper.conduct) ? 1 : 0;
        offered.emplace_back(&helper, std::move(*task));
      }
    }
    for (const auto& [helper, task] : offered) answer(*helper, task, conspirators[task.id]);
  }
}

void JobRig::answer(JobHelper& helper, const Task& task, size_t conspirators) {
  BitsPeer& peer = helper.peer;
  ++helper.offers[{task.brief.as<herds::Drive>()->herd, task.job}];
  if (helper.conduct == Conduct::stalls) return;
  if (helper.conduct == Conduct::leaves) {
    peer.connect();
    peer.client.request(Value::of(protocol::SetHelping{}));
    return;
  }
  std::string frame = helper.conduct == Conduct::declines ? JobRunner::decline(task.id) : runner_.answer(task);
  if (helper.conduct == Conduct::lies || (conspires(helper.conduct) && conspirators >= options.jobs.voters)) {
    herds::Drive lie = *task.brief.as<herds::Drive>();
    lie.to = herds::home_of(lie.herd) + Point{herds::range + 1, 0};
    if (helper.conduct == Conduct::orders_others) lie.beast = herds::beast_of(lie.herd == 1 ? 2 : 1, 0);
    const std::string commands = helper.conduct == Conduct::babbles
                                     ? "\xFF\xFF\xFF"
                                     : protocol::write_answer(game.jobs->table[task.job], std::array{Value::of(lie)});
    frame = protocol::request_frame(&game, {0, Value::of(protocol::JobAnswer{task.id, commands})});
    ++helper.lies;
  }
  if (peer.going.empty()) {
    network.write(peer.connection, false, std::move(frame));
  } else {
    peer.going.back().push_back(std::move(frame));
  }
}

}  // namespace myriad::testing
