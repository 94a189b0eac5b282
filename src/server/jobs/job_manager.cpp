// From a duty that falls due to its offers.
#include "server/jobs/job_manager.h"

#include <iterator>

#include "protocol/session/frames.h"
#include "server/accounts/secrets.h"
#include "sim/game/referee.h"

namespace myriad {
namespace {

constexpr size_t most_untouched_job_chunks = 4096;
constexpr int64_t usual_header_bytes = 256;
constexpr int64_t usual_entity_bytes = 16;
constexpr int64_t usual_chunk_bytes = 300;
// Lending this much of a scene costs the server about as much again as the job itself: a hundred entities' worth.
constexpr int64_t bytes_that_double_the_price = 100 * usual_entity_bytes;
// Of a helper's budget. Delivery could not predict a larger scene, and would stream it to no purpose.
constexpr int64_t most_scene_seconds = 2;

// Each purpose has its own secret, so that what helpers see of one says nothing of another.
Random secret_random(std::optional<uint64_t> seed, uint64_t purpose) {
  return Random(seed ? *seed : hash_text(random_secret(16)), purpose);
}

Freight freight_of(const Survey& survey, std::vector<RegionKey> regions, int64_t header_bytes) {
  Freight freight = {header_bytes, std::move(regions)};
  freight.region_bytes.reserve(freight.regions.size());
  for (const RegionKey& key : freight.regions) {
    const Region* region = survey.region(key);
    freight.region_bytes.push_back((region != nullptr ? region->population() * usual_entity_bytes : 0) +
                                   (survey.world().terrain().is_stored(key.chunk()) ? usual_chunk_bytes : 0));
  }
  return freight;
}

}  // namespace

JobManager::JobManager(const Setting& setting)
    : game_(setting.worker.world().game()),
      worker_(setting.worker),
      registry_(setting.registry),
      clock_(setting.clock),
      metrics_(setting.metrics),
      limits_(setting.limits),
      predicted_(setting.predicted),
      helpers_(registry_, worker_, clock_, limits_, secret_random(setting.seed, 0)),
      assignments_(helpers_, worker_, clock_, limits_, secret_random(setting.seed, 1)),
      audits_(secret_random(setting.seed, 2)),
      untouched_(worker_.world().terrain().spec()),
      // So that an answer meant for the server before a restart is not taken for a lie.
      last_id_(secret_random(setting.seed, 3).below(1U << 31U)),
      header_bytes_(game_.jobs != nullptr ? game_.jobs->table.size() : 0, usual_header_bytes) {}

Result<protocol::HelperStatus> JobManager::enlist(net::Connection connection, Player player, std::string address) {
  if (!limits_.enabled || game_.jobs == nullptr ||
      std::ranges::none_of(game_.jobs->table, [this](const JobKind& job) { return may_go_out(job); }))
    return Error{"this server hands out no jobs"};
  const Account* account = registry_.find(player);
  if (account == nullptr || account->is_guest()) return Error{"a guest cannot help; register first"};
  const protocol::HelperRole role = helpers_.role_of(player);
  if (role != protocol::HelperRole::excluded) helpers_.add(connection, player, std::move(address));
  return protocol::HelperStatus{role};
}

void JobManager::discharge(net::Connection connection) {
  Helper* helper = helpers_.find(connection);
  if (helper == nullptr) return;
  for (auto& entry : ballots_) {
    for (Vote& vote : entry.second.votes) {
      if (vote.connection == connection && vote.stage != Vote::Stage::given) vote.stage = Vote::Stage::withdrawn;
    }
  }
  assignments_.withdraw(*helper);
  helpers_.remove(connection);
}

std::vector<Input> JobManager::play(const Survey& survey, const Taken& taken) {
  metrics_.set(Metrics::Level::helpers, static_cast<double>(helpers_.size()));
  assignments_.sweep();
  if (is_idle()) return scripted_inputs(survey, taken);

  for (auto& entry : ballots_) review(survey, entry.second, taken);
  std::vector<Player> covered;
  for (const Player player : computer_players(survey)) {
    if (taken(player) || !game_.jobs->covers(survey, player)) continue;
    covered.push_back(player);
    for (size_t number = 0; number < game_.jobs->table.size(); ++number) {
      if (const Value brief = game_.jobs->table[number].duty.brief(survey, player)) pose(survey, player, number, brief);
    }
  }
  do_chores(survey);
  for (auto& entry : ballots_) judge(entry.second);
  std::erase_if(latest_, [this](const auto& entry) { return ballots_.at(entry.second).settled; });
  std::erase_if(ballots_, [](const auto& entry) {
    return entry.second.settled && std::ranges::count(entry.second.votes, Vote::Stage::awaited, &Vote::stage) == 0;
  });
  metrics_.set(Metrics::Level::jobs_open, static_cast<double>(latest_.size()));

  const auto is_done = [&](Player player) { return std::ranges::binary_search(covered, player) || taken(player); };
  std::ranges::move(scripted_inputs(survey, is_done), std::back_inserter(inputs_));
  return std::exchange(inputs_, {});
}

bool JobManager::may_go_out(const JobKind& job) const {
  if (job.commands.empty() || job.duty.reads == Duty::Reads::holds) return false;
  return predicted_ || (job.brief_is_public && job.duty.reads == Duty::Reads::nothing);
}

void JobManager::pose(const Survey& survey, Player player, size_t number, const Value& brief) {
  if (!may_go_out(game_.jobs->table[number])) {
    chores_.push_back({player, number, brief});
    return;
  }
  metrics_.add(Metrics::Count::jobs_posed);
  // Its next falling due is a deadline too, so that results land in order.
  if (const auto last = latest_.find({player, number}); last != latest_.end() && !ballots_.at(last->second).settled)
    recompute(ballots_.at(last->second), Metrics::Count::jobs_kept);
  if (ballots_.size() < most_open_jobs && hand_out(survey, player, number, brief)) return;
  metrics_.add(Metrics::Count::jobs_kept);
  chores_.push_back({player, number, brief});
}

bool JobManager::hand_out(const Survey& survey, Player player, size_t number, const Value& brief) {
  const JobCosts::Time cost = costs_.expected(player, number);
  const JobCosts::Time least = std::chrono::microseconds(limits_.least_microseconds);
  // A job that does not pay still serves as a trial.
  if (cost < least && !helpers_.has_novices()) return false;
  const bool reads_regions = game_.jobs->table[number].duty.reads == Duty::Reads::regions;
  const Freight freight = freight_of(
      survey, reads_regions ? regions_in_sight(survey, player) : std::vector<RegionKey>(), header_bytes_[number]);
  assignments_.note_foes(survey, player, freight.regions);
  const int64_t scene_bytes = freight.bytes_for({}) - freight.header_bytes;
  if (freight.regions.size() > most_scene_regions ||
      scene_bytes > most_scene_seconds * worker_.replicator().most_spare_bytes())
    return false;
  const auto is_neutral = [&](const Helper& helper) { return !assignments_.is_foe(player, helper.player); };

  std::vector<Helper*> panel;
  if (cost >= least + least * scene_bytes / bytes_that_double_the_price) {
    if (reads_regions) panel = assignments_.muster(player, freight);
    helpers_.fill(panel, limits_.voters, Helpers::Role::voter, freight, is_neutral);
  }
  const bool quorate = panel.size() == limits_.voters;
  if (!quorate) panel.clear();
  if (helpers_.has_novices()) {
    helpers_.fill(panel, panel.size() + 1, Helpers::Role::on_trial, freight,
                  [&](const Helper& helper) { return helper.jobs_in_hand == 0 && is_neutral(helper); });
  }
  if (panel.empty()) return false;

  Task task = {++last_id_, number, brief, JobScene(survey.world(), survey.world().tick())};
  for (const RegionKey& key : freight.regions) task.scene.copy_region(survey, key);
  const Clock::Time deadline = clock_.now() + std::chrono::milliseconds(limits_.deadline_ms);
  Ballot& ballot = ballots_.try_emplace(last_id_, std::move(task), player, deadline).first->second;
  latest_[{player, number}] = last_id_;
  header_bytes_[number] = std::min(static_cast<int64_t>(ballot.offer.header_bytes()) + Budget::frame_bytes,
                                   worker_.replicator().most_spare_bytes() / 2);
  for (Helper* helper : panel) offer(ballot, *helper, worker_.replicator().predicted_regions(helper->connection));
  if (!quorate) recompute(ballot, Metrics::Count::jobs_kept);
  return true;
}

void JobManager::offer(Ballot& ballot, Helper& helper, std::span<const RegionKey> known) {
  const Clock::Time now = clock_.now();
  std::string frame = ballot.offer.frame(ballot.task, known);
  // The choice went by an estimate.
  const bool fits = static_cast<int64_t>(frame.size()) <= worker_.replicator().spare_bytes(helper.connection);
  ballot.votes.push_back({helper.connection, helper.player, helper.address,
                          helpers_.role_of(helper.player) == Helpers::Role::voter, now,
                          fits ? Vote::Stage::awaited : Vote::Stage::withdrawn});
  if (!fits) return helper.note_decline(now);
  helper.offers.take(now);
  ++helper.jobs_in_hand;
  metrics_.add(Metrics::Count::job_offer_bytes, static_cast<double>(frame.size()));
  send(helper.connection, std::move(frame));
}

void JobManager::do_chores(const Survey& survey) {
  survey.world().parallel().for_each(chores_.size(), [&](size_t index, size_t /*lane*/) {
    Chore& chore = chores_[index];
    const JobKind& job = game_.jobs->table[chore.job];
    std::unique_ptr<World> staged;
    if (chore.ballot != nullptr) {
      staged = chore.ballot->task.scene.stage(untouched_);
      chore.brief = protocol::as_sent(chore.ballot->task.brief);
    }
    const JobCosts::Time start = JobCosts::now();
    const std::vector<Value> commands =
        staged ? job.duty.perform(Survey(*staged), chore.brief) : job.duty.perform(survey, chore.brief);
    chore.taken = JobCosts::now() - start;
    if (staged) chore.ballot->truth = protocol::write_answer(job, commands);
    if (chore.player == 0) return;
    for (const Value& command : commands) {
      if (auto inputs = check_command(survey, chore.player, command))
        std::ranges::move(*inputs, std::back_inserter(chore.inputs));
    }
  });
  for (Chore& chore : chores_) {
    if (chore.player != 0) costs_.note(chore.player, chore.job, chore.taken);
    std::ranges::move(chore.inputs, std::back_inserter(inputs_));
  }
  if (!chores_.empty()) untouched_.trim(most_untouched_job_chunks);
  chores_.clear();
}

void JobManager::send(net::Connection connection, std::string frame) {
  worker_.replicator().charge(connection, frame.size());
  frames_.push_back({connection, false, std::move(frame)});
}

void JobManager::tell_role(Player player) {
  const protocol::HelperRole role = helpers_.role_of(player);
  for (const net::Connection connection : helpers_.connections_of(player)) {
    send(connection, protocol::reply_frame(game_, {0, Value::of(protocol::HelperStatus{role})}));
    if (role == protocol::HelperRole::excluded) discharge(connection);
  }
}

}  // namespace myriad
