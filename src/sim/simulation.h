// A world, or the part of one that a partition or a client holds, and the tick that advances it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "myriad/game.h"
#include "sim/mail/mail_filter.h"
#include "sim/tick/parallel.h"
#include "sim/tick/region_store.h"
#include "sim/tick/running_rule.h"
#include "sim/tick/step_output.h"

namespace myriad {

struct Arbitration;
class Peers;
class Tracer;

// Which regions and services a world steps. An empty test means all of them.
struct WorldScope {
  std::function<bool(const RegionKey&)> region;
  std::function<bool(Player)> services;
};

class Simulation : public World {
 public:
  Simulation(const Game& game, Charter charter, const Terrain& terrain, Tick tick = 0);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  const Atlas& atlas() const;
  const RegionMap& regions() const { return store_.map(); }
  uint64_t deaths() const { return deaths_; }
  // How many rules have run since this object was made.
  uint64_t turns_taken() const { return turns_taken_; }
  // Rises with every change; a region that is at this revision changed in the last one.
  uint64_t revision() const { return store_.revision(); }

  // The entity or service whose rule the calling thread is in, for a crash handler to report. Otherwise none.
  static Id rule_running() { return detail::rule_running; }

  // Must outlive the world's last tick.
  void run_on(Parallel& parallel) { parallel_ = &parallel; }
  Parallel& parallel() const { return *parallel_; }
  // Null unless it is being traced. One must outlive the world's last tick.
  Tracer* tracer() const { return tracer_; }
  void trace_with(Tracer& tracer) { tracer_ = &tracer; }
  // Stepping the regions in which nothing can wake changes nothing; this is here to prove it.
  void step_idle_regions(bool every_region) { step_idle_regions_ = every_region; }
  MailFilter& mail_filter() { return mail_filter_; }

  void advance(std::vector<Input> inputs = {}) {
    step(std::move(inputs));
    commit();
  }

  // A tick is `step`, then `commit`. Between them the caller may read and change what the step produced. Until the
  // commit, the previous tick still shows in every region that is watched, and in all of a divided world.
  void step(std::vector<Input> inputs);
  // The phases of `step`, for a caller that must wait for other partitions between them: see `Partition`.
  void begin_tick(std::vector<Input> inputs);
  // Delivers the mail, and steps the services and the regions that read no border copy.
  void step_interior(Arbitration arbitration);
  // The border copies must now show the previous tick.
  void step_border();

  std::span<RegionState* const> stepped_regions() const;
  std::span<const FarMessage> far_messages_landed() const;
  // Crossings bound for regions outside this world's scope are dropped at the commit.
  StepOutput& produced() { return produced_; }
  const StepOutput& produced() const { return produced_; }
  void commit();
  // Those that the last commit changed. Good until a region is put or dropped.
  std::span<const RegionState* const> changed_regions() const;
  // From the last tick, in order of player.
  std::span<const Notice> notices() const { return notices_; }
  // From the last tick, in order of culprit.
  std::span<const Incident> incidents() const { return incidents_; }
  // For what runs between ticks, on any thread. The first that is reported joins the next tick's incidents.
  void report(Incident incident) const;

  // The rest is for between ticks.

  // Drops every border copy, and whatever is outside the scope.
  void limit_to(WorldScope scope);
  // They must outlive the world's last tick.
  void follow(Peers& peers) { peers_ = &peers; }
  bool owns(const RegionKey& key) const { return store_.owns(key); }
  bool owns_services_of(Player player) const { return !owns_services_ || owns_services_(player); }
  // Replaces a region's entities, which must all be inside it. Outside the scope it becomes a read-only border copy.
  void put_region(const RegionKey& key, std::vector<EntityCopy> entities);
  // A border copy of only those entities that its neighbours can reach, with the bounds of them all.
  void put_border_copy(const RegionKey& key, std::vector<EntityCopy> entities, const Bounds& bounds);
  // Not for a record or the atlas. Null drops it.
  void put_service(Id id, std::shared_ptr<void> state);
  void put_chunk(ChunkKey key, const Chunk& chunk);
  void forget_chunk(ChunkKey key);
  void put_atlas(Atlas atlas);
  // It must be due on a later tick.
  void post(FarMessage far_message);
  // Null for a blank.
  void put_record(Player player, const void* record);
  // The next step uses these, in order of kind and rank, instead of running those entities' rules.
  void correct(const RegionKey& key, std::vector<EntityUpdate> corrections);
  // Each step lists, as `unpredictable`, the entities in this region that have any of these witnesses.
  void watch(const RegionKey& key, RegionMask unknown_to_a_viewer) { store_.watch(key, unknown_to_a_viewer); }
  // Each is told what its client mispredicts. The table is shared, so that a view can leave it after the world has
  // gone.
  const std::shared_ptr<PredictedViews>& predicted_views() const { return predicted_views_; }
  // Runs every wake check in and around the region on the next tick. That changes no result, but a view that has gained
  // or lost an entity there needs to have them compared.
  void wake_around(const RegionKey& key);

  // The state that is in no region. Every partition holds all the far messages, and all the published records.
  struct GlobalState {
    std::map<Tick, std::vector<FarMessage>> far_messages;
    std::map<Id, std::shared_ptr<void>> services;
  };
  const GlobalState& globals() const { return globals_; }
  void restore(GlobalState globals, uint64_t deaths);
  // For a world that is being made or loaded. One that runs gets its key from an `id_key_input`.
  void set_id_key(uint64_t key) { charter_.id_key = key; }

 private:
  struct Pipeline;

  void deliver_mail(Arbitration arbitration);
  // False unless it is a change to the ground or the settings, which has no recipient.
  bool apply_to_world(const Value& body);
  void apply_to_record(Id record, const Value& body);
  void lay_ground(const GroundLaid& laid);
  void edit_ground(const GroundEdit& edit);
  void note_ground_change(ChunkKey key);
  void run_services();

  RegionStore store_;
  GlobalState globals_;  // `records_` points into its services.
  uint64_t deaths_ = 0;

  std::function<bool(Player)> owns_services_;
  Peers* peers_ = nullptr;
  Tracer* tracer_ = nullptr;
  Parallel* parallel_ = &Parallel::serial();
  bool step_idle_regions_ = false;
  MailFilter mail_filter_;
  std::shared_ptr<PredictedViews> predicted_views_ = std::make_shared<PredictedViews>();
  std::unique_ptr<Pipeline> pipeline_;

  StepOutput produced_;
  uint64_t turns_taken_ = 0;
  std::vector<Notice> notices_;
  std::vector<Incident> incidents_;
  mutable std::atomic<bool> has_report_ = false;
  mutable Incident report_;
};

}  // namespace myriad
