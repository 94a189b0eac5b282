// A world, or the part of one that a partition or a client holds, and the tick that advances it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "nav/navigator.h"
#include "sim/game/game.h"
#include "sim/mail/mail_filter.h"
#include "sim/storage/region_map.h"
#include "sim/tick/parallel.h"
#include "sim/tick/region_stepper.h"

namespace myriad {

class Peers;

// What a world is made with. Only the settings can change afterwards, by an input.
struct Charter {
  uint64_t seed = 0;
  Seats seats;
  Value settings;
};

// Which regions and services a world steps. An empty test means all of them.
struct Share {
  std::function<bool(const RegionKey&)> region;
  std::function<bool(Player)> services;
};

class World {
 public:
  World(const Game& game, Charter charter, const Terrain& terrain, Tick tick = 0);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  const Game& game() const { return game_; }
  const Charter& charter() const { return charter_; }
  const Terrain& terrain() const { return terrain_; }
  const Records& records() const { return records_; }
  const Atlas& atlas() const;
  const RegionMap& regions() const { return regions_; }
  // The last tick that was begun.
  Tick tick() const { return tick_; }
  uint64_t deaths() const { return deaths_; }
  // How many rules have run since this object was made.
  uint64_t turns_taken() const { return turns_taken_; }
  // Rises with every change; a region that is at this revision changed in the last one.
  uint64_t revision() const { return revision_; }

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

  // A tick is `step`, then `commit`. Between them the caller may read what the step produced and trade it with other
  // partitions. Until then the previous tick still shows in every region that is watched, and in all of a partition.
  void step(std::vector<Input> inputs);
  std::span<Region* const> stepped_regions() const { return stepping_; }
  std::span<const FarMessage> far_messages_landed() const { return landing_; }
  // Crossings bound for regions outside this world's share are dropped at the commit.
  StepOutput& produced() { return produced_; }
  const StepOutput& produced() const { return produced_; }
  void commit();
  // Those that the last commit changed. Good until a region is put or dropped.
  std::span<const Region* const> changed_regions() const { return changed_; }
  // From the last tick, in order of player.
  std::span<const Notice> notices() const { return notices_; }
  // From the last tick, in order of culprit.
  std::span<const Incident> incidents() const { return incidents_; }
  // For what runs between ticks, on any thread. The first that is reported joins the next tick's incidents.
  void report(Incident incident) const;

  // The rest is for between ticks.

  // Drops every border copy, and whatever is outside the share.
  void limit_to(Share share);
  // All the partitions, this one included. Moves between places are settled by looking at every one's previous tick.
  void work_with(std::vector<const World*> parts) { parts_ = std::move(parts); }
  // For partitions in other processes. They must outlive the world's last tick.
  void work_with(Peers& peers) { peers_ = &peers; }
  bool owns(const RegionKey& key) const { return !share_.region || share_.region(key); }
  // Replaces a region's entities, which must all be inside it. Outside the share it becomes a read-only border copy.
  void put_region(const RegionKey& key, std::vector<EntityCopy> entities);
  // A border copy of only those entities that its neighbours can reach, with the bounds of them all.
  void put_strip(const RegionKey& key, std::vector<EntityCopy> entities, const Bounds& bounds);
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
  void correct(const RegionKey& key, std::vector<Outcome> corrections);
  // Each step keeps evidence of the entities in this region that have any of these witnesses.
  void watch(const RegionKey& key, RegionMask unknown_to_a_viewer);

  // The state that is in no region. Every partition holds all the far messages, and all the published records.
  struct Backstage {
    std::map<Tick, std::vector<FarMessage>> far_messages;
    std::map<Id, std::shared_ptr<void>> services;
  };
  const Backstage& backstage() const { return backstage_; }
  void restore(Backstage backstage, uint64_t deaths);

 private:
  struct Lane;
  struct ServiceWork {
    Id id = Id::none;
    void* state = nullptr;
    std::vector<Mail> inbox;
  };

  Region& region_at(const RegionKey& key);
  void schedule(Region& region);
  void unsettle(Region& region);
  void schedule_around(const RegionKey& key);
  void schedule_alarm(const Region& region);
  void note_ground_change(ChunkKey key);
  void land_far_messages(std::vector<Input> inputs);
  void arbitrate();
  void lay_ground(const GroundLaid& laid);
  void edit_ground(const GroundEdit& edit);
  void change_settings(const Value& settings);
  void choose_regions();
  void take_scheduled();
  void step_regions(size_t first, size_t end);
  static void finish_reading(Region& region, SpareRoom& spare);
  void step_interior_then_border();
  void step_service(ServiceWork& work, Lane& lane);
  void admit_crossings();
  void commit_region(Region& region, Lane& lane) const;
  void rouse_neighbours(Lane& lane) const;

  const Game& game_;
  Charter charter_;
  Terrain terrain_;
  Tick tick_;
  RegionMap regions_;
  Backstage backstage_;
  Records records_;  // They point into the backstage.
  uint64_t deaths_ = 0;

  Share share_;
  std::vector<const World*> parts_ = {this};
  Peers* peers_ = nullptr;
  Tracer* tracer_ = nullptr;
  Parallel* parallel_ = &Parallel::serial();
  bool step_idle_regions_ = false;
  uint64_t turns_taken_ = 0;
  uint64_t revision_ = 0;
  std::unordered_map<RegionKey, RegionMask, RegionKeyHash> watched_;
  std::set<std::pair<Tick, RegionKey>> alarms_;
  // For the coming step, with repeats. The number orders regions so that neighbours are stepped close together.
  std::vector<std::pair<uint64_t, Region*>> scheduled_;
  std::vector<std::unique_ptr<Lane>> lanes_;

  std::vector<Region*> stepping_;
  std::vector<const Region*> changed_;
  std::vector<FarMessage> landing_;
  std::vector<Relocation> relocations_;
  std::vector<ServiceWork> service_work_;
  StepOutput produced_;
  std::vector<Notice> notices_;
  std::vector<Incident> incidents_;
  mutable std::atomic<bool> has_report_ = false;
  mutable Incident report_;
  MailFilter mail_filter_;
};

}  // namespace myriad
