// How each entity looks, in the regions that some player sees into. It is worked out once for all of them, and only
// where a region has changed.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/stream/entity_table.h"
#include "sim/simulation.h"

namespace myriad {

struct Sample {
  static constexpr uint32_t none = UINT32_MAX;

  Id id = Id::none;
  Point at = {};
  Player owner = 0;
  uint32_t previous = none;  // Its index in the region's last version.
  uint16_t kind = 0;
  bool gone = false;
  bool veiled = false;
  bool striking = false;
  // Since that version.
  bool changed = true;
  bool restyled = true;  // An attribute other than health.

  Id target = Id::none;
  protocol::Attributes attributes = {};  // As its owner is shown them, with the table's numbers for names.
};

struct RegionSamples {
  std::vector<Sample> samples;         // In order of kind and id.
  uint64_t version = 0;                // It rises by one with each change.
  std::atomic<uint64_t> revision = 0;  // The region's, when it was sampled.
  std::mutex sampling;
};

class SampleTable {
 public:
  explicit SampleTable(const Simulation& world) : world_(world) {}

  // Call after each tick. With new settings, any entity may look different.
  void begin_tick(bool has_new_settings);

  // Any thread may call these three. Samples stay where they are until each `watch` is matched by a release.
  RegionSamples& watch(const RegionKey& key);
  void release(const RegionKey& key);
  // Each watcher calls this on every tick, and the first does the work. An empty region is null.
  void refresh(RegionSamples& samples, const RegionState* region);

  // The numbers depend on all that anyone has seen, so no client may be sent them.
  const std::string& name(uint32_t number) const { return names_[number]; }

 private:
  struct Watched {
    RegionSamples samples;
    uint32_t watchers = 0;
  };

  void take_look(Sample& sample, const Head& head);
  uint32_t number_for(std::string_view name, uint32_t likely);

  const Simulation& world_;
  std::unordered_map<RegionKey, Watched, RegionKeyHash> watched_;
  std::mutex watching_;

  std::vector<std::string> names_ = std::vector<std::string>(protocol::most_names);
  std::atomic<uint32_t> name_count_ = 1;
  std::mutex adding_a_name_;
};

}  // namespace myriad
