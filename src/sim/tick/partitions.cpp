#include "sim/tick/partitions.h"

#include <bitset>

#include "sim/game/script.h"

namespace myriad {
namespace {

// A chequerboard of blocks, two regions a side: far more border than a cluster would choose, and so a harder test.
size_t chequered(const RegionKey& key, size_t count) {
  if (key.is_hold()) return static_cast<size_t>(raw(key.place) % count);
  return static_cast<uint32_t>((key.x >> 1) + (key.y >> 1) + (key.z >> 1)) % count;
}

}  // namespace

Partitions::Partitions(std::unique_ptr<World> world, size_t count) {
  if (count == 1) {
    parts_.push_back(std::move(world));
    return;
  }
  for (size_t index = 0; index < count; ++index) {
    auto part = std::make_unique<World>(world->game(), world->charter(), world->terrain(), world->tick());
    part->restore(world->backstage(), index == 0 ? world->deaths() : 0);
    part->limit_to({[=](const RegionKey& key) { return chequered(key, count) == index; },
                    [=](Player player) { return player % count == index; }});
    parts_.push_back(std::move(part));
  }
  for (const auto& part : parts_) part->work_with(survey().parts());
  for (const Region* region : world->regions().all()) {
    parts_[owner_of(region->key)]->put_region(region->key, region->entity_copies());
    copy_to_neighbours(*region);
  }
}

size_t Partitions::owner_of(const RegionKey& key) const { return chequered(key, parts_.size()); }

void Partitions::run_on(Parallel& parallel) {
  for (const auto& part : parts_) part->run_on(parallel);
}

void Partitions::step_idle_regions(bool every_region) {
  for (const auto& part : parts_) part->step_idle_regions(every_region);
}

void Partitions::copy_to_neighbours(const Region& region) {
  if (region.key.is_hold()) return;
  std::bitset<most_partitions> readers;
  for (size_t side = 0; side < region.neighbours().size(); ++side) readers.set(owner_of(region.key.beside(side)));
  readers.reset(owner_of(region.key));
  for (size_t index = 0; index < parts_.size(); ++index) {
    if (readers.test(index)) parts_[index]->put_region(region.key, region.entity_copies());
  }
}

void Partitions::advance(const std::vector<Input>& inputs) {
  if (parts_.size() == 1) {
    parts_.front()->advance(inputs);
    return;
  }
  std::vector<FarMessage> far_messages;
  std::vector<BorderCrossing> crossings;
  for (const auto& part : parts_) {
    part->step(inputs);
    std::ranges::move(part->produced().far_messages, std::back_inserter(far_messages));
    std::ranges::move(part->produced().crossings, std::back_inserter(crossings));
    part->produced().crossings.clear();
  }
  for (BorderCrossing& crossing : crossings) {
    const RegionKey home = crossing.home(parts_.front()->game());
    parts_[owner_of(home)]->produced().crossings.push_back(std::move(crossing));
  }
  std::vector<const Region*> changed;
  for (const auto& part : parts_) {
    part->produced().far_messages = far_messages;
    part->commit();
    std::ranges::copy(part->changed_regions(), std::back_inserter(changed));
  }
  for (const Region* region : changed) copy_to_neighbours(*region);
}

void Partitions::advance_scripted() { advance(scripted_inputs(survey())); }

Survey Partitions::survey() const {
  std::vector<const World*> parts;
  parts.reserve(parts_.size());
  for (const auto& part : parts_) parts.push_back(part.get());
  return Survey(std::move(parts));
}

}  // namespace myriad
