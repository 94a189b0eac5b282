#include "replication/map/interest/sample_table.h"

#include <algorithm>
#include <utility>

namespace myriad {
namespace {

constexpr size_t regions_a_task = 16;

}  // namespace

const RegionSamples& SampleTable::watch(const RegionKey& key) {
  Watched& watched = watched_[key];
  if (watched.watchers++ == 0) {
    watched.key = key;
    watched.place = all_.size();
    all_.push_back(&watched);
  }
  return watched;
}

void SampleTable::release(const RegionKey& key) {
  Watched& watched = watched_.at(key);
  if (--watched.watchers != 0) return;
  all_.back()->place = watched.place;
  all_[watched.place] = all_.back();
  all_.pop_back();
  watched_.erase(key);
}

void SampleTable::update(bool has_new_settings) {
  Parallel& parallel = world_.parallel();
  scratch_.resize(parallel.thread_count());
  const size_t length = all_.size() < regions_a_task * regions_a_task ? 1 : regions_a_task;
  parallel.for_each((all_.size() + length - 1) / length, [&](size_t task, size_t thread) {
    for (Watched* watched : std::span(all_).subspan(task * length, std::min(length, all_.size() - task * length))) {
      const RegionState* region = world_.regions().find(watched->key);
      // A border copy has only some of its entities.
      if (region != nullptr && !region->owned) region = nullptr;
      const uint64_t revision = region != nullptr ? region->revision : 0;
      if (std::exchange(watched->revision, revision) != revision || has_new_settings)
        resample(*watched, region, scratch_[thread]);
    }
  });
}

void SampleTable::resample(Watched& watched, const RegionState* region, std::vector<Sample>& scratch) {
  scratch.assign(watched.samples.begin(), watched.samples.end());
  watched.samples.resize(region != nullptr ? region->population() : 0);
  ++watched.version;
  auto before = scratch.cbegin();
  auto sample = watched.samples.begin();
  for (size_t kind = 0; region != nullptr && kind < region->tables.size(); ++kind) {
    const Rows& rows = region->tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank, ++sample) {
      const Head& head = rows[rank];
      while (before != scratch.cend() && (before->kind != kind ? before->kind < kind : before->id < head.id)) ++before;
      const bool was_here = before != scratch.cend() && before->id == head.id;
      sample->kind = static_cast<uint16_t>(kind);
      sample->previous = was_here ? static_cast<uint32_t>(before - scratch.cbegin()) : Sample::none;
      take_look(*sample, head, was_here ? &*before : nullptr);
    }
  }
}

void SampleTable::take_look(Sample& sample, const Head& head, const Sample* before) {
  const Look look = world_.game().kinds[sample.kind].look(state_of(head), world_.charter().settings.data());
  sample.id = head.id;
  sample.at = head.at;
  sample.owner = head.owner;
  sample.gone = head.gone;
  sample.veiled = look.veiled;
  sample.striking = look.striking;
  sample.target = look.target;
  if (before != nullptr) sample.attributes = before->attributes;
  protocol::pack_attributes(sample.attributes, {head, look}, true,
                            [this](std::string_view name, uint32_t likely) { return number_for(name, likely); });
  sample.changed = sample.restyled = true;
  if (before == nullptr) return;
  const int32_t health = std::exchange(sample.attributes.health, before->attributes.health);
  sample.restyled = sample.attributes != before->attributes;
  sample.attributes.health = health;
  sample.changed = sample.restyled || sample.at != before->at || health != before->attributes.health || sample.gone ||
                   sample.striking || sample.target != before->target;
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
