#include "sim/tick/range_check.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "schema/inspect.h"

namespace myriad {
namespace {

constexpr int32_t farthest_coordinate = tiles(2 * max_world_tiles);

template <class T>
int64_t load(const std::byte* value) {
  T loaded;
  std::memcpy(&loaded, value, sizeof loaded);
  return loaded;
}

bool fills_its_bytes(const Type& type) {
  if (type.size == sizeof(int64_t)) return type.unbounded || (type.least == INT64_MIN && type.most == INT64_MAX);
  const int64_t count = int64_t{1} << (8 * type.size);
  const int64_t least = type.is_signed ? -count / 2 : 0;
  return type.least <= least && type.most >= least + count - 1;
}

}  // namespace

void RangeCheck::add(const Type& type, uint32_t offset) {
  switch (type.form) {
    case Form::integer:
    case Form::choice:
      if (!fills_its_bytes(type))
        numbers_.push_back({offset, static_cast<uint8_t>(type.size), type.is_signed, type.least, type.most});
      break;
    case Form::position:
    case Form::offset:
      for (const uint32_t axis : {offset, offset + uint32_t{sizeof(int32_t)}})
        numbers_.push_back({axis, sizeof(int32_t), true, -farthest_coordinate, farthest_coordinate});
      break;
    case Form::text:
      sequences_.push_back({offset, &type, {}});
      break;
    case Form::list:
      sequences_.push_back({offset, &type, {}});
      if (RangeCheck element(*type.element); !element.numbers_.empty() || !element.sequences_.empty())
        sequences_.back().element.push_back(std::move(element));
      break;
    case Form::record:
      for (const Field& field : type.fields) add(field.type, offset + field.offset);
      break;
    default:
      break;
  }
}

bool RangeCheck::passes(const void* value) const {
  const auto* bytes = static_cast<const std::byte*>(value);
  for (const Number& field : numbers_) {
    const std::byte* at = bytes + field.offset;
    const int64_t number = field.size == 1   ? (field.is_signed ? load<int8_t>(at) : load<uint8_t>(at))
                           : field.size == 4 ? (field.is_signed ? load<int32_t>(at) : load<uint32_t>(at))
                           : field.size == 2 ? (field.is_signed ? load<int16_t>(at) : load<uint16_t>(at))
                                             : load<int64_t>(at);
    if (number < field.least || number > field.most) return false;
  }
  for (const auto& [offset, type, element] : sequences_) {
    const void* sequence = bytes + offset;
    const size_t count =
        type->form == Form::text ? static_cast<const std::string*>(sequence)->size() : type->count(sequence);
    if (count > type->capacity) return false;
    if (element.empty() || count == 0) continue;
    const auto* items = static_cast<const std::byte*>(type->items(sequence));
    for (size_t nth = 0; nth < count; ++nth) {
      if (!element.front().passes(items + nth * type->element->size)) return false;
    }
  }
  return true;
}

std::optional<std::string> range_fault(const Type& type, const void* value) {
  if (auto fault = first_fault(type, value)) return fault;
  const std::shared_ptr<void> clamped = type.copy(value);
  clamp_to_ranges(type, clamped.get());
  const auto field = first_difference(type, value, clamped.get());
  return field ? std::optional(*field + " is outside any world") : std::nullopt;
}

void clamp_to_ranges(const Type& type, void* value) {
  switch (type.form) {
    case Form::integer:
    case Form::choice:
      if (!type.unbounded) store_integer(type, value, std::clamp(load_integer(type, value), type.least, type.most));
      break;
    case Form::position:
    case Form::offset:
      *static_cast<Point*>(value) = clamp_to_any_world(*static_cast<Point*>(value));
      break;
    case Form::text:
      if (auto& text = *static_cast<std::string*>(value); text.size() > type.capacity) text.resize(type.capacity);
      break;
    case Form::list: {
      const size_t count = std::min(type.count(value), type.capacity);
      auto* items = static_cast<std::byte*>(type.resize(value, count));
      for (size_t nth = 0; nth < count; ++nth) clamp_to_ranges(*type.element, items + nth * type.element->size);
      break;
    }
    case Form::record:
      for (const Field& field : type.fields) clamp_to_ranges(field.type, field.in(value));
      break;
    default:
      break;
  }
}

Point clamp_to_any_world(Point point) {
  return {std::clamp(point.x, -farthest_coordinate, farthest_coordinate),
          std::clamp(point.y, -farthest_coordinate, farthest_coordinate)};
}

}  // namespace myriad
