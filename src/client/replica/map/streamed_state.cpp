#include "client/replica/map/streamed_state.h"

#include <map>
#include <utility>

#include "protocol/world/packet.h"

namespace myriad {
namespace {

constexpr size_t most_generated_chunks = 1024;

}  // namespace

Point StreamedState::Entry::at(Tick tick) const {
  const auto done = static_cast<int64_t>(std::min<Tick>(tick - interpolation_began, interpolation_ticks));
  const Point way = latest.at - from;
  return from + Point{static_cast<int32_t>(way.x * done / interpolation_ticks),
                      static_cast<int32_t>(way.y * done / interpolation_ticks)};
}

Id StreamedState::read(BitReader& in) const {
  const uint64_t handle = in.number(protocol::handle_order);
  return handle < by_handle_.size() ? by_handle_[static_cast<size_t>(handle)].id : Id::none;
}

StreamedState::Entry* StreamedState::entry_at(BitReader& in, uint64_t handle) {
  if (handle >= by_handle_.size() || by_handle_[static_cast<size_t>(handle)].id == Id::none)
    in.fail("a packet names an entity that is not held");
  return in.ok() ? &by_handle_[static_cast<size_t>(handle)] : nullptr;
}

protocol::Change StreamedState::read_change(BitReader& in, const protocol::Appearance& from) const {
  protocol::Change change = protocol::read_change(in, from, *this);
  protocol::for_each_name(change.to, [&](uint32_t index) {
    if (index >= names_.size()) in.fail("a packet uses a name before giving it");
  });
  return change;
}

bool StreamedState::read_part(BitReader& in) {
  while (in.flag()) {
    names_.push_back(in.text(protocol::most_name_bytes));
    if (names_.size() > protocol::most_names) in.fail("there are too many names");
  }
  read_ground(in);
  const std::vector<uint32_t> leaving = read_changes(in);
  read_entries(in);
  read_states(in);
  for (const uint32_t handle : leaving) {
    Entry left = std::exchange(by_handle_[handle], {});
    free_handles_.push_back(handle);
    if (left.dying) dying_.push_back(std::move(left));
  }
  deaths_ += dying_.size();
  if (!in.flag()) return false;
  uint64_t sum = 0;
  for (const Entry& entry : by_handle_) sum += entry.id != Id::none ? protocol::checksum_of(entry.id, entry.latest) : 0;
  if (in.bits(protocol::checksum_bits) != sum % (1U << protocol::checksum_bits))
    in.fail("the streamed entities differ from the server's");
  return true;
}

void StreamedState::read_ground(BitReader& in) {
  bool grew = false;
  while (in.flag()) {
    const ChunkKey key = read_region_key(in, {}).chunk();
    if (!in.flag()) {
      ground_.forget(key);
      continue;
    }
    Chunk chunk = ground_.chunk(key);
    protocol::read_tiles(in, chunk);
    grew |= !ground_.is_stored(key);
    ground_.store(key, chunk);
  }
  if (grew && ground_.stored_keys().size() > protocol::most_streamed_chunks) in.fail("too much ground is streamed");
  ground_.trim(most_generated_chunks);
}

// Returns the handles of those that leave.
std::vector<uint32_t> StreamedState::read_changes(BitReader& in) {
  const Tick now = world_.tick();
  const size_t count = in.count(by_handle_.size());
  const auto order = static_cast<int>(in.number_up_to(32));
  std::vector<uint32_t> leaving;
  for (uint64_t nth = 0, handle = 0; nth < count; ++nth, ++handle) {
    handle += in.number_up_to(by_handle_.size(), order);
    Entry* entry = entry_at(in, handle);
    if (entry == nullptr) break;
    if (!in.flag()) {
      entry->dying = in.flag();
      leaving.push_back(static_cast<uint32_t>(handle));
      continue;
    }
    const protocol::Change change = read_change(in, entry->latest);
    if (change.to.at != entry->latest.at) {
      entry->from = entry->at(now - 1);
      entry->interpolation_began = now - 1;
      entry->interpolation_ticks = change.ticks_late + 1;
    }
    entry->latest = change.to;
    if (change.striking) entry->struck_at = now;
  }
  return leaving;
}

void StreamedState::read_entries(BitReader& in) {
  Coding ids;
  protocol::Appearance last;
  while (in.flag()) {
    const Id id = read_id(in, ids);
    const protocol::Change change = read_change(in, last);
    last = change.to;
    if (id == Id::none) return in.fail("an entity has no id");
    if (size() == protocol::most_streamed) return in.fail("too many entities are streamed");
    if (free_handles_.empty()) {
      free_handles_.push_back(static_cast<uint32_t>(by_handle_.size()));
      by_handle_.emplace_back();
    }
    by_handle_[free_handles_.back()] = {
        .id = id, .latest = last, .from = last.at, .struck_at = change.striking ? world_.tick() : 0, .state = {}};
    free_handles_.pop_back();
  }
}

void StreamedState::read_states(BitReader& in) {
  const std::vector<Kind>& kinds = world_.game().kinds;
  std::vector<Value> last(kinds.size());
  while (in.flag()) {
    Entry* entry = entry_at(in, in.number(protocol::handle_order));
    const auto kind = static_cast<size_t>(in.number_up_to(kinds.size() - 1));
    if (entry == nullptr) return;
    const Type& type = *kinds[kind].type;
    std::shared_ptr<void> state = type.copy(last[kind] ? last[kind].data() : type.blank);
    Coding coding;
    read_value(in, type, state.get(), coding);
    entry->state = last[kind] = Value(type, std::move(state));
  }
}

std::unique_ptr<Simulation> StreamedState::own_entities() const {
  std::map<RegionKey, std::vector<EntityCopy>> regions;
  each([&](const Entry& entry) {
    if (!entry.state || entry.dying) return;
    EntityCopy entity =
        newborn(world_.game(), entry.id, {.body = entry.state, .at = entry.latest.at, .owner = entry.latest.owner});
    entity.head().idle = entry.latest.idle != 0;
    regions[region_of(entry.latest.at)].push_back(std::move(entity));
  });
  if (regions.empty()) return nullptr;
  auto own = std::make_unique<Simulation>(world_.game(), world_.charter(), Terrain(ground_.spec()), world_.tick());
  for (auto& [key, entities] : regions) own->put_region(key, std::move(entities));
  return own;
}

}  // namespace myriad
