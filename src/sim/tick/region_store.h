// A world's regions, with what each new one must be told: whether this world steps it, and whether it is watched.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/storage/region_map.h"

namespace myriad {

class RegionStore {
 public:
  explicit RegionStore(const Game& game) : game_(game) {}

  RegionMap& map() { return map_; }
  const RegionMap& map() const { return map_; }
  RegionState& find_or_add(const RegionKey& key);
  // There must be none with that key yet.
  RegionState& add(const RegionKey& key, std::vector<EntityCopy> entities);

  // An empty test means every region. Those that are already here are left as they are.
  void limit_to(std::function<bool(const RegionKey&)> owns) { owns_ = std::move(owns); }
  bool is_limited() const { return static_cast<bool>(owns_); }
  bool owns(const RegionKey& key) const { return !owns_ || owns_(key); }
  void watch(const RegionKey& key, RegionMask unknown_to_a_viewer);

  uint64_t revision() const { return revision_; }
  void next_revision() { ++revision_; }

  void prepare_for_threads(size_t count);
  // It stays at the same address.
  BufferPool& buffer_pool(size_t thread) { return *buffer_pools_[thread]; }
  void free_buffer_pools();

 private:
  struct alignas(64) PaddedBufferPool : BufferPool {};

  const Game& game_;
  RegionMap map_;
  std::function<bool(const RegionKey&)> owns_;
  std::unordered_map<RegionKey, RegionMask, RegionKeyHash> watched_;
  uint64_t revision_ = 0;
  std::vector<std::unique_ptr<PaddedBufferPool>> buffer_pools_;
};

}  // namespace myriad
