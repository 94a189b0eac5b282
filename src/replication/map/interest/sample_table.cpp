#include "replication/map/interest/sample_table.h"

#include <algorithm>
#include <utility>

#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

constexpr uint64_t no_revision = UINT64_MAX;

template <class Visit>
void each_row(const RegionState* region, Visit visit) {
  for (size_t kind = 0; region != nullptr && kind < region->tables.size(); ++kind) {
    const Rows& rows = region->tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) visit(static_cast<uint16_t>(kind), rows[rank]);
  }
}

// Gives each row a sample: its last one, or a new one with no `previous`.
void match_rows(std::vector<Sample>& samples, const RegionState* region) {
  uint32_t index = 0;
  bool same = true;
  each_row(region, [&](uint16_t /*kind*/, const Head& head) {
    same = same && index < samples.size() && samples[index].id == head.id;
    if (same) samples[index].previous = index;
    ++index;
  });
  if (same && index == samples.size()) return;

  std::vector<Sample> matched;
  matched.reserve(index);
  auto before = samples.cbegin();
  each_row(region, [&](uint16_t kind, const Head& head) {
    while (before != samples.cend() && std::pair(before->kind, before->id) < std::pair(kind, head.id)) ++before;
    const bool was_here = before != samples.cend() && before->id == head.id;
    matched.push_back(was_here ? *before : Sample{.id = head.id, .kind = kind});
    if (was_here) matched.back().previous = static_cast<uint32_t>(before - samples.cbegin());
  });
  samples = std::move(matched);
}

}  // namespace

void SampleTable::begin_tick(bool has_new_settings) {
  if (!has_new_settings) return;
  for (auto& entry : watched_) entry.second.samples.revision = no_revision;
}

RegionSamples& SampleTable::watch(const RegionKey& key) {
  const std::scoped_lock lock(watching_);
  Watched& watched = watched_[key];
  ++watched.watchers;
  return watched.samples;
}

void SampleTable::release(const RegionKey& key) {
  const std::scoped_lock lock(watching_);
  if (--watched_.at(key).watchers == 0) watched_.erase(key);
}

void SampleTable::refresh(RegionSamples& samples, const RegionState* region) {
  // A border copy has only some of its entities.
  if (region != nullptr && !region->owned) region = nullptr;
  const uint64_t revision = region != nullptr ? region->revision : 0;
  if (samples.revision.load(std::memory_order_acquire) == revision) return;
  const std::scoped_lock lock(samples.sampling);
  if (samples.revision.load(std::memory_order_relaxed) == revision) return;
  prefetch_bytes(std::as_bytes(std::span(samples.samples)));
  match_rows(samples.samples, region);
  auto sample = samples.samples.begin();
  each_row(region, [&](uint16_t /*kind*/, const Head& head) { take_look(*sample++, head); });
  ++samples.version;
  samples.revision.store(revision, std::memory_order_release);
}

void SampleTable::take_look(Sample& sample, const Head& head) {
  const Look look = world_.game().kinds[sample.kind].look(state_of(head), world_.charter().settings.data());
  const bool is_hurt = std::exchange(sample.attributes.health, look.health) != look.health;
  sample.restyled =
      protocol::pack_attributes(sample.attributes, {head, look}, true,
                                [this](std::string_view name, uint32_t likely) { return number_for(name, likely); }) ||
      sample.previous == Sample::none;
  sample.changed =
      sample.restyled || is_hurt || sample.at != head.at || head.gone || look.striking || sample.target != look.target;
  sample.at = head.at;
  sample.owner = head.owner;
  sample.gone = head.gone;
  sample.veiled = look.veiled;
  sample.striking = look.striking;
  sample.target = look.target;
}

uint32_t SampleTable::number_for(std::string_view name, uint32_t likely) {
  name = name.substr(0, protocol::most_name_bytes);
  if (names_[likely] == name) return likely;
  const auto find = [&](uint32_t count) {
    return static_cast<uint32_t>(std::find(names_.begin(), names_.begin() + count, name) - names_.begin());
  };
  if (const uint32_t count = name_count_, number = find(count); number < count) return number;
  const std::scoped_lock lock(adding_a_name_);
  const uint32_t number = find(name_count_);
  if (number == protocol::most_names) return 0;
  if (number == name_count_) {
    names_[number] = name;
    ++name_count_;
  }
  return number;
}

}  // namespace myriad
