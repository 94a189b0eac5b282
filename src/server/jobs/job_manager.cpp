#include "server/jobs/job_manager.h"

#include <iterator>

#include "protocol/session/frames.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"

namespace myriad {
namespace {

constexpr int64_t usual_header_bytes = 256;
constexpr int64_t usual_entity_bytes = 16;
constexpr int64_t usual_chunk_bytes = 300;
// Replicating this much of a scene costs the server about as much as the job itself: a hundred entities' worth.
constexpr int64_t bytes_that_double_the_price = 100 * usual_entity_bytes;
// Of a helper's budget. A larger scene could not be predicted, and would be streamed to no purpose.
constexpr int64_t most_scene_seconds = 2;

OfferSize estimate_offer(const Survey& survey, std::vector<RegionKey> regions, int64_t header_bytes) {
  OfferSize size = {header_bytes, std::move(regions)};
  size.region_bytes.reserve(size.regions.size());
  for (const RegionKey& key : size.regions) {
    const RegionState* region = region_at(survey, key);
    size.region_bytes.push_back((region != nullptr ? region->population() * usual_entity_bytes : 0) +
                                (survey.world().terrain().is_stored(key.chunk()) ? usual_chunk_bytes : 0));
  }
  return size;
}

}  // namespace

JobManager::JobManager(const JobContext& context)
    : context_(context),
      game_(context.game()),
      helpers_(context),
      assignments_(context, helpers_),
      local_(context.world),
      open_(context_, helpers_, assignments_, local_,
            [this](net::Connection connection, std::string frame) { send(connection, std::move(frame)); }),
      header_bytes_(game_.jobs != nullptr ? game_.jobs->table.size() : 0, usual_header_bytes) {}

Result<protocol::HelperStatus> JobManager::add_helper(net::Connection connection, Player player, std::string address) {
  if (!context_.limits.enabled || game_.jobs == nullptr ||
      std::ranges::none_of(game_.jobs->table, [this](const JobKind& job) { return may_go_out(job); }))
    return Error{"this server hands out no jobs"};
  const Account* account = context_.registry.find(player);
  if (account == nullptr || account->is_guest()) return Error{"a guest cannot help; register first"};
  const protocol::HelperRole role = helpers_.role_of(player);
  if (role != protocol::HelperRole::excluded) helpers_.add(connection, player, std::move(address));
  return protocol::HelperStatus{role};
}

void JobManager::remove_helper(net::Connection connection) {
  Helper* helper = helpers_.find(connection);
  if (helper == nullptr) return;
  open_.withdraw_votes_of(connection);
  assignments_.withdraw(*helper);
  helpers_.remove(connection);
}

std::vector<Input> JobManager::play(const IsTaken& taken) {
  const Survey survey(context_.world);
  context_.metrics.set(Metrics::Level::helpers, static_cast<double>(helpers_.size()));
  assignments_.sweep();
  if (is_idle()) return scripted_inputs(survey, taken);

  std::vector<Input> inputs;
  open_.count_votes(survey, taken, inputs);
  std::vector<Player> covered;
  for (const Player player : computer_players(survey)) {
    if (taken(player) || !game_.jobs->covers(survey, player)) continue;
    covered.push_back(player);
    for (size_t job = 0; job < game_.jobs->table.size(); ++job) {
      if (const Value brief = game_.jobs->table[job].duty.brief(survey, player)) schedule(survey, player, job, brief);
    }
  }
  local_.run(survey, inputs);
  open_.score_and_retire([this](Player player) { notify_role(player); });

  const auto is_done = [&](Player player) { return std::ranges::binary_search(covered, player) || taken(player); };
  std::ranges::move(scripted_inputs(survey, is_done), std::back_inserter(inputs));
  return inputs;
}

bool JobManager::may_go_out(const JobKind& job) const {
  if (job.commands.empty() || job.duty.reads == Duty::Reads::holds) return false;
  return context_.predicted || (job.brief_is_public && job.duty.reads == Duty::Reads::nothing);
}

void JobManager::schedule(const Survey& survey, Player player, size_t job, const Value& brief) {
  if (!may_go_out(game_.jobs->table[job])) return local_.add(player, job, brief);
  context_.metrics.add(Metrics::Count::jobs_posed);
  // A job's next occurrence is a deadline too, so that results land in order.
  open_.take_back_latest(player, job);
  if (!open_.is_full() && hand_out(survey, player, job, brief)) return;
  context_.metrics.add(Metrics::Count::jobs_kept);
  local_.add(player, job, brief);
}

bool JobManager::hand_out(const Survey& survey, Player player, size_t job, const Value& brief) {
  const JobLimits& limits = context_.limits;
  const JobCosts::Time cost = local_.expected_cost(player, job);
  const JobCosts::Time least = std::chrono::microseconds(limits.least_microseconds);
  // A job that does not pay still serves as a trial.
  if (cost < least && !helpers_.has_any_on_trial()) return false;
  const bool reads_regions = game_.jobs->table[job].duty.reads == Duty::Reads::regions;
  const OfferSize size = estimate_offer(
      survey, reads_regions ? regions_in_sight(survey, player) : std::vector<RegionKey>(), header_bytes_[job]);
  assignments_.note_enemies(survey, player, size.regions);
  const int64_t scene_bytes = size.bytes_for({}) - size.header_bytes;
  const int64_t budget = context_.replicator.most_spare_bytes();
  if (size.regions.size() > most_scene_regions || scene_bytes > most_scene_seconds * budget) return false;
  const auto is_neutral = [&](const Helper& helper) { return !assignments_.is_enemy(player, helper.player); };

  std::vector<Helper*> panel;
  if (cost >= least + least * scene_bytes / bytes_that_double_the_price) {
    if (reads_regions) panel = assignments_.assign(player, size);
    helpers_.fill(panel, limits.voters, Helpers::Role::voter, size, is_neutral);
  }
  const bool has_quorum = panel.size() == limits.voters;
  if (!has_quorum) panel.clear();
  if (helpers_.has_any_on_trial()) {
    helpers_.fill(panel, panel.size() + 1, Helpers::Role::on_trial, size,
                  [&](const Helper& helper) { return helper.open_jobs == 0 && is_neutral(helper); });
  }
  if (panel.empty()) return false;

  JobScene scene(simulation_of(survey), survey.world().tick());
  for (const RegionKey& key : size.regions) scene.copy_region(survey, key);
  const Ballot& ballot = open_.open(player, job, brief, std::move(scene), panel, has_quorum);
  header_bytes_[job] = std::min(static_cast<int64_t>(ballot.offer.header_bytes()) + frame_overhead_bytes, budget / 2);
  return true;
}

void JobManager::send(net::Connection connection, std::string frame) {
  context_.replicator.charge(connection, frame.size());
  frames_.push_back({connection, false, std::move(frame)});
}

void JobManager::notify_role(Player player) {
  const protocol::HelperRole role = helpers_.role_of(player);
  for (const net::Connection connection : helpers_.connections_of(player)) {
    send(connection, protocol::reply_frame(game_, {0, Value::of(protocol::HelperStatus{role})}));
    if (role == protocol::HelperRole::excluded) remove_helper(connection);
  }
}

}  // namespace myriad
