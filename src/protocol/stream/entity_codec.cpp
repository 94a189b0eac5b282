#include "protocol/stream/entity_codec.h"

#include <algorithm>
#include <array>
#include <utility>

#include "protocol/stream/packet.h"

namespace myriad::protocol {
namespace {

constexpr size_t most_owners = 1024;
constexpr int64_t farthest_relative = int64_t{1} << 24U;
constexpr int32_t widest_world = 1 << 30;
constexpr size_t entities_between_cuts = 32;
// Only a guess at when a strike will land, which makes the change of health cheaper.
constexpr int32_t shot_speed = tiles(7) / 5;

// How many of the bounds it has reached.
template <class... Bounds>
constexpr size_t level(int64_t value, Bounds... bounds) {
  return (size_t{0} + ... + (value >= bounds ? 1U : 0U));
}

// The same, for each value of a byte.
template <class... Bounds>
constexpr std::array<uint8_t, UINT8_MAX + 1> levels(Bounds... bounds) {
  std::array<uint8_t, UINT8_MAX + 1> table{};
  for (int64_t value = 0; uint8_t& entry : table) entry = static_cast<uint8_t>(level(value++, bounds...));
  return table;
}

constexpr auto age_levels = levels(2, 3, 4, 6, 10);
constexpr auto jitter_levels = levels(20, 55, 95);

size_t speed_level(const MapTrack& track) {
  constexpr int32_t step = 1 << MapTrack::velocity_shift;
  return level(length_squared(track.velocity), 1, square(15 * step), square(30 * step), square(50 * step));
}

size_t target_level(const StreamedEntity& entity) {
  return std::max(2 * size_t{entity.target != no_handle}, size_t{entity.lost_target});
}

// Whether it is reloading, ready on this very tick, ready since lately, or long at peace.
size_t reload_level(const StreamedEntity& entity, uint8_t gap) {
  return level(entity.ticks_since_strike, gap, gap + 1, 40);
}

// How likely something is to hit it on this tick.
size_t danger_level(const StreamedEntity& entity) {
  static constexpr std::array<uint8_t, 8> from_shots = {0, 1, 2, 2, 1, 1, 2, 2};
  return from_shots[entity.shots_due & 7U] | 3 * size_t{entity.hits_due != 0};
}

}  // namespace

template <class Coder>
void EntityCodec<Coder>::precision(Precision value) {
  const uint64_t said = symbols_.number(about(Topic::precision, model_.precision.level), value.level);
  model_.precision.level = static_cast<uint8_t>(std::min<uint64_t>(said, Precision::coarsest));
}

template <class Coder>
bool EntityCodec<Coder>::entry(const Entry* value) {
  if (fault_ != nullptr ||
      !symbols_.flag(about(Topic::next_entry, level(std::ssize(news_.entered), 1, 32)), value != nullptr))
    return false;
  if (table_.shown() == most_streamed) {
    fault_ = "too many entities are streamed";
    return false;
  }
  const Entry& given = value != nullptr ? *value : Entry();
  const bool returns = table_.remembered() != 0 && symbols_.flag(about(Topic::returns), given.remembered != no_handle);
  news_.entered.push_back(returns ? returning_entry(given) : new_entry(given));
  return true;
}

template <class Coder>
Point EntityCodec<Coder>::position(BitContext context, Point value, Point near) {
  const Precision precision = model_.precision;
  const Point from = precision.in_grains(near);
  const Point grains = symbols_.point(context, precision.in_grains(value) - from, widest_world / precision.grain());
  return MapTrack::within_any_world((from + grains) * precision.grain());
}

template <class Coder>
Handle EntityCodec<Coder>::returning_entry(const Entry& value) {
  const size_t last = table_.remembered() - 1;
  const size_t back = symbols_.writes ? last - table_.index_of_remembered(value.remembered) : 0;
  const size_t index =
      last - static_cast<size_t>(std::min<uint64_t>(symbols_.number(about(Topic::remembered_index), back), last));
  const Handle handle = table_.remembered_at(index);
  table_.bring_back(index);
  StreamedEntity& entity = table_[handle];
  entity.track.at = position(about(Topic::returning_position, level(static_cast<int64_t>(last - index), 8, 32)),
                             value.at, entity.track.at);
  attributes(about(Topic::returning_attributes), entity.attributes, value.attributes);
  return handle;
}

// One owner's entities have ids that are close together, and tend to appear in one place.
template <class Coder>
Handle EntityCodec<Coder>::new_entry(const Entry& value) {
  if (!symbols_.flag(about(Topic::same_owner, news_.entered.empty()), value.attributes.owner == model_.last_owner))
    model_.last_owner = static_cast<Player>(symbols_.number(about(Topic::owner), value.attributes.owner));
  if (model_.owners.size() == most_owners) model_.owners.clear();
  EntityModel::Owner& last = model_.owners.try_emplace(model_.last_owner, Id::none, model_.last_entry).first->second;

  const auto gap = static_cast<int64_t>(raw(value.id) - raw(last.id));
  const bool is_near =
      symbols_.flag(about(Topic::id_form, last.id == Id::none), gap > -farthest_relative && gap < farthest_relative);
  const bool is_next = is_near && symbols_.flag(about(Topic::id_form, 2), gap == 1);
  const int64_t said = is_next ? 1 : is_near ? symbols_.signed_number(about(Topic::id_gap), gap) : 0;
  last.id = is_near ? Id{raw(last.id) + static_cast<uint64_t>(said)} : Id{symbols_.bits(64, raw(value.id))};
  if (last.id == Id::none) fault_ = "an entity has no id";

  const Handle handle = table_.add(last.id);
  StreamedEntity& entity = table_[handle];
  entity.track.at = last.at = model_.last_entry = position(about(Topic::new_position, is_next), value.at, last.at);
  const auto kind = static_cast<uint32_t>(symbols_.number(about(Topic::entry_kind), value.attributes.kind));
  Attributes& newest = model_.kind(kind).newest[model_.last_owner == viewer_ ? 1 : 0];
  newest.kind = kind;
  newest.owner = model_.last_owner;
  entity.attributes = newest;
  attributes(about(Topic::new_attributes), entity.attributes, value.attributes);
  newest = entity.attributes;
  newest.health = std::max(newest.health, newest.most_health);
  return handle;
}

template <class Coder>
void EntityCodec<Coder>::attributes(BitContext context, Attributes& held, const Attributes& value) {
  if (!symbols_.flag(context, held != value)) return;
  const BitContext of_kind = subtopic(context, 2 * held.kind + (held.owner == viewer_ ? 1 : 0));
  size_t part = 0;
  const auto word = [&]<class Word>(Word& old, Word now, bool is_name) {
    const BitContext field = subtopic(of_kind, ++part);
    if (!symbols_.flag(field, old != now)) return;
    old = is_name ? static_cast<Word>(symbols_.number(subtopic(subtopic(context, ~part), static_cast<size_t>(old)),
                                                      static_cast<uint64_t>(now)))
                  : static_cast<Word>(int64_t{old} + symbols_.signed_number(subtopic(field, 0), int64_t{now} - old));
  };
  for_each_attribute(
      [&]<class Info>(Info /*info*/, auto& old, const auto& now) {
        if constexpr (Info::template is<attribute::Details>) {
          for (size_t nth = 0; nth < old.size(); ++nth) word(old[nth], now[nth], false);
        } else {
          word(old, now, Info::template is<attribute::Name>);
        }
      },
      held, value);
}

template <class Coder>
void EntityCodec<Coder>::paces(std::span<const Pace> values) {
  for (size_t nth = 0; nth < most_names && symbols_.flag(about(Topic::next_pace), nth < values.size()); ++nth) {
    const Pace value = nth < values.size() ? values[nth] : Pace();
    const auto kind = static_cast<uint32_t>(symbols_.number(about(Topic::pace, 0), value.kind));
    const uint64_t steps = symbols_.number(about(Topic::pace, 1), static_cast<uint64_t>(value.steps));
    model_.kind(kind).pace = static_cast<int32_t>(std::min<uint64_t>(steps, MapTrack::fastest));
  }
}

template <class Coder>
bool EntityCodec<Coder>::is_full(size_t most_bits) const {
  if constexpr (SymbolCoder<Coder>::writes) return coder_.size_bits() >= most_bits;
  return false;
}

template <class Coder>
void EntityCodec<Coder>::wakes(std::span<const Change> values, size_t most_bits) {
  auto value = values.begin();
  for (uint64_t next = 0;; ++next) {
    while (value != values.end() && table_.active().contains(value->handle)) ++value;
    if (!symbols_.flag(about(Topic::next_wake, next == 0), value != values.end() && !is_full(most_bits))) return;
    next += symbols_.number(about(Topic::wake_gap, next == 0), value != values.end() ? value->handle - next : 0);
    if (next >= table_.end() || !table_.is_shown(static_cast<Handle>(next))) {
      fault_ = "a packet names an entity that is not shown";
      return;
    }
    table_.activate(static_cast<Handle>(next));
  }
}

template <class Coder>
void EntityCodec<Coder>::changes(std::span<Change> values, size_t most_bits) {
  wakes(values, most_bits * 3 / 4);
  std::vector<Handle> order;
  order.reserve(table_.shown());
  table_.active().each([&](Handle handle) { order.push_back(handle); });
  const Handle first = std::exchange(model_.resume_at, 0);
  std::ranges::rotate(order, std::ranges::lower_bound(order, first));

  auto value = std::ranges::lower_bound(values, first, {}, &Change::handle);
  Change unchanged;
  for (size_t nth = 0; nth < order.size() && fault_ == nullptr; ++nth) {
    const Handle handle = order[nth];
    if (nth % entities_between_cuts == entities_between_cuts - 1 &&
        symbols_.flag(about(Topic::is_full), is_full(most_bits))) {
      model_.resume_at = handle;
      return;
    }
    if (nth != 0 && handle < order[nth - 1]) value = values.begin();
    while (value != values.end() && value->handle < handle) ++value;
    if (value != values.end() && value->handle == handle) {
      value->is_sent = true;
      change(handle, *value);
    } else {
      unchanged.target = table_[handle].target;
      unchanged.health = table_[handle].attributes.health;
      change(handle, unchanged);
    }
  }
}

template <class Coder>
void EntityCodec<Coder>::change(Handle handle, const Change& value) {
  StreamedEntity& entity = table_[handle];
  const MapTrack& track = entity.track;
  const size_t reload = reload_level(entity, model_.kind(entity.attributes.kind).strike_gap);
  const size_t motion = size_t{track.is_moving()} * level(track.jitter, 0, 64);
  bool halted = false;
  if (symbols_.flag(model_.has_event[target_level(entity)][reload][danger_level(entity)][motion],
                    value.has_event(entity)) &&
      !event(handle, value, halted)) {
    return;
  }
  const size_t posture = halted ? 3 : target_level(entity);
  Tally& has_keyframe =
      model_.has_keyframe[speed_level(track)][age_levels[track.age]][posture][jitter_levels[track.jitter]];
  if (symbols_.flag(has_keyframe, value.keyframe.kind != MotionKeyframe::Kind::none))
    keyframe(entity, value.keyframe, halted);
}

template <class Coder>
bool EntityCodec<Coder>::event(Handle handle, const Change& value, bool& halted) {
  StreamedEntity& entity = table_[handle];
  entity.ticks_quiet = 0;
  const size_t reload = reload_level(entity, model_.kind(entity.attributes.kind).strike_gap);
  const size_t danger = danger_level(entity);
  const bool is_hurt =
      symbols_.flag(model_.is_hurt[danger + (danger == 0 && entity.target != no_handle ? 4 : 0)][reload == 1 ? 1 : 0],
                    value.health != entity.attributes.health);
  if (is_hurt) health(entity, value.health);
  const bool is_killed = is_hurt && entity.attributes.health == 0;
  const bool retargets = symbols_.flag(model_.retargets[target_level(entity)][reload][is_killed ? 2
                                                                                      : is_hurt ? 1
                                                                                                : 0],
                                       value.target != entity.target);
  if (retargets) target(handle, value.target);
  halted = retargets && entity.target != no_handle;
  if (halted) entity.track.halt();
  entity.striking =
      symbols_.flag(model_.strikes[entity.target != no_handle ? 1 : 0][reload][retargets ? 1 : 0], value.striking);
  if (entity.striking) note_strike(entity);

  bool is_explained = is_hurt || retargets || entity.striking;
  if (symbols_.flag(model_.is_restyled[is_explained ? 1 : 0][entity.attributes.owner == viewer_ ? 1 : 0],
                    value.attributes != nullptr)) {
    attributes(about(Topic::changed_attributes), entity.attributes,
               value.attributes != nullptr ? *value.attributes : entity.attributes);
    news_.restyled.push_back(handle);
    is_explained = true;
  }
  if (!symbols_.flag(model_.goes[is_killed ? 2 : is_explained ? 1 : 0], value.fate != Change::Fate::stays)) return true;
  table_.withdraw(handle, symbols_.flag(about(Topic::dies, is_killed), value.fate == Change::Fate::dies));
  return false;
}

template <class Coder>
void EntityCodec<Coder>::target(Handle handle, Handle value) {
  StreamedEntity& entity = table_[handle];
  const uint32_t kind = entity.attributes.kind;
  if (entity.target != no_handle && !symbols_.flag(about(Topic::has_target, kind), value != no_handle)) {
    entity.target = no_handle;
    return;
  }
  if (!nearby_) nearby_.emplace(table_);
  const std::optional<size_t> rank = symbols_.writes ? nearby_->rank_of(handle, value) : std::nullopt;
  if (symbols_.flag(about(Topic::is_ranked, kind), rank.has_value())) {
    const uint64_t said = symbols_.number(about(Topic::rank, kind), rank.value_or(0));
    entity.target = symbols_.writes
                        ? value
                        : nearby_->with_rank(handle, static_cast<size_t>(std::min<uint64_t>(said, most_streamed)));
  } else {
    entity.target = static_cast<Handle>(symbols_.bits(static_cast<int>(std::bit_width(table_.end() - 1)), value));
  }
  if (entity.target < table_.end() && table_[entity.target].state != StreamedEntity::State::free) return;
  entity.target = no_handle;
  fault_ = "a packet names a target that is not shown";
}

template <class Coder>
void EntityCodec<Coder>::note_strike(StreamedEntity& entity) {
  const uint8_t gap = std::exchange(entity.ticks_since_strike, 0);
  if (std::exchange(entity.last_strike_gap, gap) == gap && gap != UINT8_MAX)
    model_.kind(entity.attributes.kind).strike_gap = gap;
  if (!table_.is_shown(entity.target)) return;
  StreamedEntity& struck = table_[entity.target];
  table_.activate(entity.target);
  struck.attacker_kind = static_cast<uint16_t>(entity.attributes.kind);
  const int32_t flight = std::min(distance(entity.track.at, struck.track.at) / shot_speed, 13);
  if (flight == 0) {
    struck.hits_due_next = static_cast<uint8_t>(std::min(struck.hits_due_next + 1, 3));
  } else {
    struck.shots_due |= static_cast<uint16_t>(4U << flight);
  }
}

template <class Coder>
void EntityCodec<Coder>::health(StreamedEntity& entity, int32_t value) {
  Attributes& held = entity.attributes;
  const size_t weakness = level(int64_t{held.health} * 16, held.most_health, int64_t{held.most_health} * 2,
                                int64_t{held.most_health} * 3, int64_t{held.most_health} * 5);
  if (symbols_.flag(about(Topic::is_killed, weakness, held.kind), value == 0)) {
    held.health = 0;
    return;
  }
  const BitContext context = about(Topic::health, held.kind, entity.hits_due, entity.attacker_kind);
  held.health =
      static_cast<int32_t>(int64_t{held.health} + symbols_.signed_number(context, int64_t{value} - held.health));
}

template <class Coder>
void EntityCodec<Coder>::keyframe(StreamedEntity& entity, const MotionKeyframe& value, bool halted) {
  using enum MotionKeyframe::Kind;
  using enum MotionKeyframe::Jump;
  MapTrack& track = entity.track;
  const size_t speed = speed_level(track);
  auto& form = model_.keyframe_form[speed][level(track.age, 2, 6)][halted || entity.target != no_handle ? 1 : 0];
  MotionKeyframe said = {.kind = !symbols_.flag(form[0], value.kind != nudge)  ? nudge
                                 : symbols_.flag(form[1], value.kind == steer) ? steer
                                                                               : stop};
  if (said.kind == steer) {
    said.jump = exact;
    const Point was = track.steps_a_tick();
    said.velocity =
        was + symbols_.point(about(Topic::velocity, speed != 0), value.velocity - was, 2 * MapTrack::fastest);
  } else if (symbols_.flag(form[said.kind == nudge ? 2 : 3], value.jump != near)) {
    said.jump =
        symbols_.flag(about(Topic::exact_jump, said.kind, model_.precision.level), value.jump == exact) ? exact : far;
  }
  if (said.jump == exact) {
    said.grains = symbols_.point(about(Topic::exact_jump, said.kind, model_.precision.grain(), 0), value.grains,
                                 widest_world / model_.precision.grain());
  } else {
    // From the way that it is going, or failing that the way that it was last nudged.
    const uint32_t ahead = speed > 1 ? direction_of(track.velocity) : track.last_direction;
    const auto turn_to = [&](uint32_t direction) { return (direction + directions - ahead) % directions; };
    auto& tallies = model_.direction[speed][turn_to(track.last_direction)][said.kind == stop ? 2 : level(track.age, 2)];
    said.direction = static_cast<uint8_t>((ahead + symbols_.unary(tallies, turn_to(value.direction))) % directions);
  }
  track.apply(said, model_.precision);
  entity.ticks_quiet = 0;
}

template <class Coder>
void EntityCodec<Coder>::checksum(bool included) {
  news_.had_checksum = symbols_.flag(about(Topic::checksum), included);
  if (!news_.had_checksum) return;
  const uint64_t sum = table_.checksum() % (1U << checksum_bits);
  if (symbols_.bits(checksum_bits, sum) != sum && fault_ == nullptr)
    fault_ = "the streamed entities differ from the server's";
}

template class EntityCodec<ArithmeticEncoder>;
template class EntityCodec<ArithmeticDecoder>;

}  // namespace myriad::protocol
