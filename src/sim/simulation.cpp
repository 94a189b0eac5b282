#include "sim/simulation.h"

#include <algorithm>
#include <utility>

#include "sim/mail/mail_checks.h"
#include "sim/places/arbiter.h"
#include "sim/query/region_lookup.h"
#include "sim/tick/committer.h"
#include "sim/tick/mail_router.h"
#include "sim/tick/peers.h"
#include "sim/tick/region_scheduler.h"
#include "sim/tick/rule_runner.h"
#include "sim/tick/spawned_id.h"

namespace myriad {
namespace {

// About 170 MB of generated ground.
constexpr size_t most_cached_chunks = size_t{1} << 17U;
constexpr Tick ticks_between_trims = 64;

}  // namespace

// The stages of a tick, in order.
struct Simulation::Pipeline {
  Pipeline(const Simulation& world, RegionStore& store)
      : scheduler(world.game(), store),
        router(world, scheduler),
        runner(world, store),
        committer(world.game(), store, scheduler) {}

  RegionScheduler scheduler;
  std::vector<FarMessage> landing;
  Arbitration arbitration;
  MailRouter router;
  RuleRunner runner;
  Committer committer;
};

Simulation::Simulation(const Game& game, Charter charter, const Terrain& terrain, Tick tick)
    : World(game, std::move(charter), terrain, tick),
      store_(game),
      pipeline_(std::make_unique<Pipeline>(*this, store_)) {}

Simulation::~Simulation() = default;

std::span<RegionState* const> Simulation::stepped_regions() const { return pipeline_->scheduler.active(); }
std::span<const FarMessage> Simulation::far_messages_landed() const { return pipeline_->landing; }
std::span<const RegionState* const> Simulation::changed_regions() const { return pipeline_->committer.changed(); }

void Simulation::step(std::vector<Input> inputs) {
  begin_tick(std::move(inputs));
  deliver_mail(peers_ != nullptr ? peers_->arbitration() : arbitrate(Survey(*this), pipeline_->landing));
  run_services();
  pipeline_->runner.run_regions(pipeline_->scheduler.activate_queued(),
                                peers_ != nullptr ? OldRows::keep_until_commit : OldRows::release_early);
  pipeline_->runner.collect(produced_);
  if (peers_ != nullptr) peers_->complete(produced_);
}

void Simulation::begin_tick(std::vector<Input> inputs) {
  ++tick_;
  store_.prepare_for_threads(parallel_->thread_count());
  mail_filter_.begin_tick(inputs);
  set_id_key(take_id_key(inputs, charter_.id_key));
  std::vector<FarMessage>& landing = pipeline_->landing = std::move(inputs);
  if (auto due = globals_.far_messages.extract(tick_)) move_all(due.mapped(), landing);
  check_landing(game_, charter_.settings, landing, produced_.incidents);
}

void Simulation::step_interior(Arbitration arbitration) {
  deliver_mail(std::move(arbitration));
  run_services();
  pipeline_->runner.run_regions(pipeline_->scheduler.activate_interior(), OldRows::keep_until_commit);
}

void Simulation::step_border() {
  pipeline_->runner.run_regions(pipeline_->scheduler.activate_queued(), OldRows::keep_until_commit);
  pipeline_->runner.collect(produced_);
}

void Simulation::deliver_mail(Arbitration arbitration) {
  move_all(arbitration.far_messages, pipeline_->landing);
  for (Notice& notice : arbitration.notices) {
    if (owns_services_of(notice.player)) produced_.notices.push_back(std::move(notice));
  }
  if (arbitration.atlas) put_atlas(std::move(*arbitration.atlas));
  pipeline_->arbitration = std::move(arbitration);

  for (const FarMessage& far_message : pipeline_->landing) {
    if (apply_to_world(far_message.body)) continue;
    for (const Id record : pipeline_->router.route(far_message, produced_.crossings))
      apply_to_record(record, far_message.body);
  }
  pipeline_->scheduler.begin_tick(tick_);
  if (step_idle_regions_) pipeline_->scheduler.wake_all();
}

bool Simulation::apply_to_world(const Value& body) {
  if (const auto* edit = body.as<GroundEdit>()) {
    edit_ground(*edit);
  } else if (const auto* laid = body.as<GroundLaid>()) {
    lay_ground(*laid);
  } else if (&body.type() == game_.settings) {
    charter_.settings = body;
    // Any wake check may now answer differently.
    pipeline_->scheduler.wake_all();
  } else {
    return false;
  }
  return true;
}

void Simulation::apply_to_record(Id record, const Value& body) {
  if (&body.type() == game_.services[service_of(record)].type) put_record(player_of(record), body.data());
  if (body.as<Removal>() != nullptr) put_record(player_of(record), nullptr);
}

void Simulation::run_services() {
  pipeline_->runner.begin_tick(pipeline_->arbitration.relocations, mail_filter_);
  pipeline_->runner.run_services(pipeline_->router.take_service_inboxes(globals_.services));
}

void Simulation::commit() {
  pipeline_->committer.commit(tick_, produced_, *parallel_);
  std::ranges::stable_sort(produced_.far_messages, {}, &FarMessage::sender);
  for (FarMessage& far_message : produced_.far_messages) post(std::move(far_message));
  produced_.far_messages.clear();
  notices_ = std::exchange(produced_.notices, {});
  std::ranges::stable_sort(notices_, {}, &Notice::player);
  incidents_ = std::exchange(produced_.incidents, {});
  if (has_report_.exchange(false)) incidents_.push_back(report_);
  std::ranges::stable_sort(incidents_, {}, &Incident::culprit);
  for (Misprediction& miss : std::exchange(produced_.mispredictions, {})) {
    PredictedView& view = *miss.view;
    view.on_miss(std::move(miss));
  }
  deaths_ += std::exchange(produced_.deaths, 0);
  turns_taken_ += std::exchange(produced_.turns, 0);
  if (tick_ % ticks_between_trims == 0) {
    terrain_.trim(most_cached_chunks);
    store_.free_buffer_pools();
  }
  if (peers_ != nullptr) peers_->committed();
}

void Simulation::report(Incident incident) const {
  if (!has_report_.exchange(true)) report_ = std::move(incident);
}

void Simulation::limit_to(WorldScope scope) {
  store_.limit_to(std::move(scope.region));
  store_.next_revision();
  pipeline_->committer.forget_changes();
  pipeline_->scheduler.dequeue_if([&](const RegionState& region) { return !owns(region.key); });
  std::vector<RegionKey> dropped;
  for (RegionState* region : regions().all()) {
    if (region->owned && owns(region->key)) continue;
    dropped.push_back(region->key);
    store_.map().erase(*region);
  }
  for (const RegionKey& key : dropped) pipeline_->scheduler.wake_around(key);

  owns_services_ = std::move(scope.services);
  std::erase_if(globals_.services, [&](const auto& entry) {
    return !game_.is_shared(entry.first) && !owns_services_of(player_of(entry.first));
  });
}

void Simulation::put_region(const RegionKey& key, std::vector<EntityCopy> entities) {
  RegionScheduler& scheduler = pipeline_->scheduler;
  store_.next_revision();
  pipeline_->committer.forget_changes();
  if (RegionState* old = regions().find(key)) {
    if (old->owned) scheduler.dequeue_if([&](const RegionState& region) { return &region == old; });
    store_.map().erase(*old);
  }
  if (!entities.empty()) scheduler.schedule_timer(store_.add(key, std::move(entities)), tick_);
  scheduler.wake_around(key);
}

void Simulation::put_border_copy(const RegionKey& key, std::vector<EntityCopy> entities, const Bounds& bounds) {
  put_region(key, std::move(entities));
  if (RegionState* copy = regions().find(key)) copy->bounds = bounds;
}

void Simulation::correct(const RegionKey& key, std::vector<EntityUpdate> corrections) {
  RegionState* region = regions().find(key);
  if (region == nullptr || corrections.empty()) return;
  region->corrections = std::move(corrections);
  pipeline_->scheduler.enqueue(*region);
}

void Simulation::wake_around(const RegionKey& key) { pipeline_->scheduler.wake_around(key); }

void Simulation::put_chunk(ChunkKey key, const Chunk& chunk) {
  terrain_.store(key, chunk);
  note_ground_change(key);
}

void Simulation::forget_chunk(ChunkKey key) {
  terrain_.forget(key);
  note_ground_change(key);
}

void Simulation::lay_ground(const GroundLaid& laid) {
  Chunk chunk;
  if (laid.tiles.size() != chunk.tiles.size()) return forget_chunk(laid);
  for (size_t nth = 0; nth < laid.tiles.size(); ++nth) chunk.tiles[nth].bits = laid.tiles[nth];
  put_chunk(laid, chunk);
}

void Simulation::edit_ground(const GroundEdit& edit) {
  if (edit.repaint != 0) {
    terrain_.repaint(edit, edit.repaint, static_cast<Ground>(edit.paint));
  } else {
    terrain_.set_built(edit, edit.built);
  }
  const ChunkKey first = chunk_of_tile(edit.x, edit.y);
  const ChunkKey last = chunk_of_tile(edit.x + edit.width - 1, edit.y + edit.height - 1);
  for (int32_t y = first.y; y <= last.y; ++y) {
    for (int32_t x = first.x; x <= last.x; ++x) note_ground_change({x, y});
  }
}

void Simulation::note_ground_change(ChunkKey key) {
  const RegionKey centre = {.y = key.y, .x = key.x};
  for (size_t side = 0; side < regions_around; ++side) {
    if (RegionState* region = regions().find(centre.beside(side))) region->ground.reset();
  }
  pipeline_->scheduler.wake_around(centre);
}

void Simulation::put_service(Id id, std::shared_ptr<void> state) {
  if (state) {
    globals_.services[id] = std::move(state);
  } else {
    globals_.services.erase(id);
  }
}

const Atlas& Simulation::atlas() const {
  const auto& services = globals_.services;
  const auto found = game_.atlas_service ? services.find(service_id(*game_.atlas_service, 0)) : services.end();
  return *static_cast<const Atlas*>(found != services.end() ? found->second.get() : type_of<Atlas>().blank);
}

// Replaced and never changed, because partitions start out sharing one.
void Simulation::put_atlas(Atlas atlas) {
  if (game_.atlas_service)
    globals_.services[service_id(*game_.atlas_service, 0)] = std::make_shared<Atlas>(std::move(atlas));
}

void Simulation::put_record(Player player, const void* record) {
  if (!game_.record_service) return;
  const Id id = service_id(*game_.record_service, player);
  if (record == nullptr) {
    records_.erase(player);
    globals_.services.erase(id);
  } else {
    records_[player] = (globals_.services[id] = game_.services[*game_.record_service].type->copy(record)).get();
  }
  // Any wake check in or beside the player's regions may now answer differently.
  for (const RegionState* region : regions().held_by(player)) pipeline_->scheduler.wake_around(region->key);
  if (!store_.is_limited()) return;
  for (const RegionState* region : regions().all()) {
    if (!region->owned && std::ranges::count(region->owners, player, &OwnerCount::owner) != 0)
      pipeline_->scheduler.wake_around(region->key);
  }
}

void Simulation::post(FarMessage far_message) {
  globals_.far_messages[far_message.due].push_back(std::move(far_message));
}

void Simulation::restore(GlobalState globals, uint64_t deaths) {
  globals_ = std::move(globals);
  deaths_ = deaths;
  records_.clear();
  for (const auto& [id, state] : globals_.services) {
    if (game_.is_record(id)) records_[player_of(id)] = state.get();
  }
}

}  // namespace myriad
