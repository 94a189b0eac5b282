#include "replication/streamed/stream.h"

#include <bit>
#include <map>
#include <utility>

#include "protocol/world/packet.h"

namespace myriad {
namespace {

using protocol::Appearance;

// The counts and flags that every update has, and the most by which the ground passes its share.
constexpr int64_t fixed_stream_bits = 192;

// A rule may keep ids and positions of things that its owner cannot see.
void blank_out_places(const Type& type, void* value) {
  if (type.form == Form::id) {
    *static_cast<Id*>(value) = Id::none;
  } else if (type.form == Form::position || type.form == Form::offset) {
    *static_cast<Point*>(value) = {};
  } else if (type.form == Form::record) {
    for (const Field& field : type.fields) blank_out_places(field.type, field.in(value));
  } else if (type.form == Form::list) {
    const size_t count = type.count(value);
    auto* items = static_cast<std::byte*>(type.resize(value, count));
    for (size_t nth = 0; nth < count; ++nth) blank_out_places(*type.element, items + nth * type.element->size);
  }
}

Value own_state(const Simulation& world, Id id) {
  const Found found = Survey(world).find(id);
  const Type& type = *world.game().kinds[found.kind].type;
  std::shared_ptr<void> state = type.copy(state_of(*found.head));
  blank_out_places(type, state.get());
  return {type, std::move(state)};
}

int gap_order(size_t changes, size_t handles) {
  return changes == 0 ? 0 : static_cast<int>(std::bit_width((handles - 1) / changes));
}

// However the handles are spread, their gaps take no more than this.
size_t most_gap_bits(size_t changes, size_t handles) {
  return changes * static_cast<size_t>(2 * gap_order(changes, handles) + 5) / 2;
}

}  // namespace

struct Stream::Draft {
  struct Item {
    uint32_t handle = 0;
    BitWriter bits;
  };

  int64_t bits_left = 0;
  size_t handles = 0;  // Before any entry.
  std::vector<Item> changes;
  BitWriter entries;
  Coding entry_ids;
  Appearance last_entry;
  BitWriter states;
  std::map<const Type*, Value> last_states;
  // They can be named only from the next packet on.
  std::vector<std::pair<VisibleEntity*, uint32_t>> entered;
};

void Stream::set_regions(std::vector<RegionKey> streamed, std::span<const RegionKey> known) {
  known_.assign(known.begin(), streamed.empty() ? known.begin() : known.end());
  ground_.set_regions(streamed, known);
  visibility_.set_regions(std::move(streamed));
}

bool Stream::write(BitWriter& out, Id id) const {
  const VisibleEntity* entity = visibility_.find(id);
  if (entity == nullptr || !entity->handle) return false;
  out.number(*entity->handle, protocol::handle_order);
  return true;
}

// A target is named only if the client has it: streamed and in sight, or in a known region.
Appearance Stream::shown(const VisibleEntity& entity) const {
  Appearance appearance = entity.now;
  if (appearance.target == Id::none) return appearance;
  if (const VisibleEntity* target = visibility_.find(appearance.target);
      target != nullptr && target->in_sight && target->handle)
    return appearance;
  const RegionState* region = known_.empty() ? nullptr : world_.regions().directory().find(appearance.target);
  if (region == nullptr || !std::ranges::binary_search(known_, region->key)) appearance.target = Id::none;
  return appearance;
}

// The most urgent first.
std::vector<Stream::Pending> Stream::prioritise() {
  std::vector<Pending> pending;
  own_missing_ = 0;
  std::erase_if(visibility_.dirty(), [&](VisibleEntity* entity) {
    if (!entity->in_sight && !entity->handle) {
      visibility_.forget(*entity);
      return true;
    }
    entity->strike_unsent |= entity->striking;
    const bool held = entity->in_sight && entity->handle;
    if (held && !entity->strike_unsent && shown(*entity) == entity->sent) {
      entity->ticks_waited = entity->ticks_move_waited = 0;
      // Its target can come into sight, or leave it, with no change near it.
      entity->dirty = entity->now.target != Id::none;
      return !entity->dirty;
    }
    entity->ticks_move_waited = held && entity->now.at != entity->sent.at ? entity->ticks_move_waited + 1 : 0;
    const bool own = entity->now.owner == player_;
    own_missing_ += own && !entity->handle ? 1 : 0;
    const bool news = !held || entity->now.attributes() != entity->sent.attributes();
    const uint64_t weight = uint64_t{own ? 3U : entity->near ? 2U : 1U} * (news ? 2 : 1);
    pending.push_back({entity->in_sight ? ++entity->ticks_waited * weight : UINT64_MAX, entity});
    return false;
  });
  std::ranges::sort(pending, [](const Pending& a, const Pending& b) {
    return a.priority != b.priority ? a.priority > b.priority : a.entity->id < b.entity->id;
  });
  return pending;
}

void Stream::write_state(BitWriter& out, const Draft& draft, uint32_t handle, const Value& state) const {
  const std::vector<Kind>& kinds = world_.game().kinds;
  const auto last = draft.last_states.find(&state.type());
  Coding coding;
  out.flag(true);
  out.number(handle, protocol::handle_order);
  out.number(static_cast<uint64_t>(std::ranges::find(kinds, &state.type(), &Kind::type) - kinds.begin()));
  write_value(out, state.type(), state.data(),
              last == draft.last_states.end() ? state.type().blank : last->second.data(), coding);
}

// False, with nothing changed, if it does not fit.
bool Stream::add(Draft& draft, VisibleEntity& entity) {
  const bool enters = !entity.handle;
  const uint32_t handle =
      entity.handle.value_or(free_handles_.empty() ? static_cast<uint32_t>(by_handle_.size()) : free_handles_.back());
  if (handle >= protocol::most_streamed) return true;
  const uint32_t late = std::clamp(entity.ticks_move_waited, 1U, protocol::most_ticks_late + 1) - 1;
  const protocol::Change change = {shown(entity), late, entity.strike_unsent};

  BitWriter bits;
  std::optional<Coding> ids;
  if (enters) {
    bits.flag(true);
    write_id(bits, entity.id, ids.emplace(draft.entry_ids));
    protocol::write_change(bits, change, draft.last_entry, *this);
  } else if (bits.flag(entity.in_sight)) {
    protocol::write_change(bits, change, entity.sent, *this);
  } else {
    bits.flag(entity.died);
  }
  BitWriter state_bits;
  Value state;
  if (entity.in_sight && change.to.owner == player_ && (enters || change.to.activity != entity.sent.activity)) {
    state = own_state(world_, entity.id);
    write_state(state_bits, draft, handle, state);
  }
  const auto cost = static_cast<int64_t>(bits.size_bits() + state_bits.size_bits());
  const size_t gaps = most_gap_bits(draft.changes.size() + (enters ? 0 : 1), draft.handles);
  if (cost + static_cast<int64_t>(gaps) > draft.bits_left) return false;

  draft.bits_left -= cost;
  if (state) draft.last_states[&state.type()] = state;
  draft.states.append(state_bits);
  if (ids) {
    draft.entries.append(bits);
    draft.entry_ids = *ids;
    draft.last_entry = change.to;
    draft.entered.emplace_back(&entity, handle);
    free_handles_.empty() ? by_handle_.push_back(nullptr) : free_handles_.pop_back();
  } else {
    draft.changes.push_back({handle, std::move(bits)});
  }
  entity.sent = change.to;
  entity.strike_unsent = false;
  entity.ticks_waited = entity.ticks_move_waited = 0;
  return true;
}

void Stream::write_changes(BitWriter& out, Draft& draft) {
  std::ranges::sort(draft.changes, {}, &Draft::Item::handle);
  const int order = gap_order(draft.changes.size(), draft.handles);
  out.number(draft.changes.size());
  out.number(static_cast<uint64_t>(order));
  uint32_t next = 0;
  for (const auto& [handle, bits] : draft.changes) {
    out.number(handle - std::exchange(next, handle + 1), order);
    out.append(bits);
    if (by_handle_[handle]->in_sight) continue;
    std::exchange(by_handle_[handle], nullptr)->handle.reset();
    free_handles_.push_back(handle);
  }
}

uint64_t Stream::checksum() const {
  uint64_t sum = 0;
  for (const VisibleEntity* entity : by_handle_)
    sum += entity != nullptr ? protocol::checksum_of(entity->id, entity->sent) : 0;
  return sum;
}

Stream::Update Stream::write_update(int64_t most_bytes, bool with_checksum) {
  ground_.update(world_, visibility_.update(world_));
  const std::vector<Pending> pending = prioritise();
  Update update;
  BitWriter& out = update.bits;
  const auto bits_left = [&] { return most_bytes * 8 - fixed_stream_bits - static_cast<int64_t>(out.size_bits()); };
  if (bits_left() <= 0) return update;

  const std::vector<std::string>& names = visibility_.names();
  for (; names_sent_ < names.size() && static_cast<int64_t>(names[names_sent_].size() + 2) * 8 < bits_left();
       ++names_sent_) {
    out.flag(true);
    out.text(names[names_sent_]);
  }
  out.flag(false);
  ground_.write(out, world_, visibility_.party(), bits_left() / 2);
  const bool only_entities = out.size_bits() == 2;

  Draft draft;
  draft.bits_left = bits_left();
  draft.handles = by_handle_.size();
  for (auto next = pending.begin(); names_sent_ == names.size() && next != pending.end() && add(draft, *next->entity);)
    ++next;
  if (only_entities && draft.changes.empty() && draft.entered.empty() && !with_checksum) return {};

  write_changes(out, draft);
  for (const BitWriter* list : {&draft.entries, &draft.states}) {
    out.append(*list);
    out.flag(false);
  }
  for (const auto& [entity, handle] : draft.entered) {
    entity->handle = handle;
    by_handle_[handle] = entity;
    update.owners.push_back(entity->now.owner);
  }
  if (out.flag(with_checksum)) out.bits(checksum(), protocol::checksum_bits);
  return update;
}

}  // namespace myriad
