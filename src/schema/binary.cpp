#include "schema/binary.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <utility>

namespace myriad {
namespace {

enum class IdForm : uint8_t { small, near_recent, named, whole };

constexpr uint64_t small_ids = uint64_t{1} << 32U;
constexpr int64_t sibling_distance = 1 << 14;
constexpr int widest_fixed_integer = 20;
// Waypoints lie on half tiles, and leave their low bits out.
constexpr int coarse_shift = tile_shift - 1;
constexpr int32_t farthest_coordinate = 1 << 29;

void remember(Coding& coding, size_t slot, uint64_t id) {
  std::copy_backward(coding.recent_ids.begin(), coding.recent_ids.begin() + static_cast<ptrdiff_t>(slot),
                     coding.recent_ids.begin() + static_cast<ptrdiff_t>(slot) + 1);
  coding.recent_ids[0] = id;
}

void write_form(BitWriter& out, IdForm form) { out.bits(static_cast<uint64_t>(form), 2); }

int integer_width(const Type& type) {
  return static_cast<int>(std::bit_width(static_cast<uint64_t>(type.most) - static_cast<uint64_t>(type.least)));
}

void write_integer(BitWriter& out, const Type& type, int64_t number) {
  if (!type.unbounded) number = std::clamp(number, type.least, type.most);
  if (const int width = integer_width(type); width <= widest_fixed_integer) {
    out.bits(static_cast<uint64_t>(number - type.least), width);
  } else {
    out.number(type.is_signed ? zigzag(number) : static_cast<uint64_t>(number), 6);
  }
}

int64_t read_integer(BitReader& in, const Type& type) {
  int64_t number = 0;
  if (const int width = integer_width(type); width <= widest_fixed_integer) {
    number = type.least + static_cast<int64_t>(in.bits(width));
  } else {
    number = type.is_signed ? in.signed_number(6) : static_cast<int64_t>(in.number(6));
  }
  if (type.unbounded || (number >= type.least && number <= type.most)) return number;
  in.fail(std::to_string(number) + " is outside " + std::to_string(type.least) + " to " + std::to_string(type.most));
  return type.least;
}

void write_position(BitWriter& out, Point point, Point base, Point anchor) {
  const auto spread = [&](Point from) {
    return std::max(std::abs(int64_t{point.x} - from.x), std::abs(int64_t{point.y} - from.y));
  };
  write_point(out, point, out.flag(spread(base) < spread(anchor)) ? base : anchor);
}

BitContext item_topic(BitContext list, size_t index) { return subtopic(list, std::min<size_t>(index, 2)); }
BitContext group_topic(BitContext record, size_t first) { return subtopic(record, 3 * first); }
BitContext change_topic(BitContext record, size_t field) { return subtopic(record, 3 * field + 1); }
BitContext field_topic(BitContext record, size_t field) { return subtopic(record, 3 * field + 2); }

// Each item's base is the one before it.
void write_list(BitWriter& out, const Type& type, const void* list, Coding& coding) {
  const size_t count = std::min(type.count(list), type.capacity);
  const BitContext context = out.context();
  out.number(count, 1);
  for (size_t i = 0; i < count; ++i) {
    out.about(item_topic(context, i));
    write_value(out, *type.element, type.item(list, i), i == 0 ? type.element->blank : type.item(list, i - 1), coding);
  }
}

void read_list(BitReader& in, const Type& type, void* list, Coding& coding) {
  const BitContext context = in.context();
  const size_t count = in.count(type.capacity, 1);
  auto* item = static_cast<std::byte*>(type.resize(list, count));
  const void* base = type.element->blank;
  for (size_t i = 0; i < count && in.ok(); ++i, base = item, item += type.element->size) {
    assign_value(*type.element, item, base);
    in.about(item_topic(context, i));
    read_value(in, *type.element, item, coding);
  }
}

// A long record's fields go in groups, each with a bit for whether any of it differs.
constexpr size_t fields_per_group = 8;

// Secrecy applies to a record's own fields, and not again inside them.
void write_fields(BitWriter& out, const Type& type, const void* value, const void* base, Coding& coding) {
  const Sight sight = std::exchange(coding.sight, Sight::everything);
  const BitContext context = out.context();
  for (size_t first = 0; first < type.fields.size(); first += fields_per_group) {
    const auto group = std::span(type.fields).subspan(first, std::min(fields_per_group, type.fields.size() - first));
    std::bitset<fields_per_group> differs;
    for (size_t i = 0; i < group.size(); ++i) {
      differs[i] = group[i].seen_with(sight) && !same_value(group[i].type, group[i].in(value), group[i].in(base));
    }
    if (type.fields.size() > fields_per_group) {
      out.about(group_topic(context, first));
      if (!out.flag(differs.any())) continue;
    }
    for (size_t i = 0; i < group.size(); ++i) {
      if (!group[i].seen_with(sight)) continue;
      out.about(change_topic(context, first + i));
      // For a boolean, that it differs says everything.
      if (!out.flag(differs[i]) || group[i].type.form == Form::boolean) continue;
      out.about(field_topic(context, first + i));
      write_value(out, group[i].type, group[i].in(value), group[i].in(base), coding);
    }
  }
  coding.sight = sight;
}

void read_fields(BitReader& in, const Type& type, void* value, Coding& coding) {
  const Sight sight = std::exchange(coding.sight, Sight::everything);
  const BitContext context = in.context();
  bool group_differs = true;
  for (size_t index = 0; index < type.fields.size(); ++index) {
    if (index % fields_per_group == 0 && type.fields.size() > fields_per_group) {
      in.about(group_topic(context, index));
      group_differs = in.flag();
    }
    const Field& field = type.fields[index];
    if (!group_differs || !field.seen_with(sight)) continue;
    in.about(change_topic(context, index));
    if (!in.flag()) continue;
    if (field.type.form == Form::boolean) {
      store_integer(field.type, field.in(value), 1 - load_integer(field.type, field.in(value)));
    } else {
      in.about(field_topic(context, index));
      read_value(in, field.type, field.in(value), coding);
    }
  }
  coding.sight = sight;
}

}  // namespace

void write_id(BitWriter& out, Id id, Coding& coding) {
  if (raw(id) < small_ids) {
    write_form(out, IdForm::small);
    out.number(raw(id), 4);
    return;
  }
  for (size_t slot = 0; slot < coding.recent_ids.size(); ++slot) {
    const auto gap = static_cast<int64_t>(raw(id) - coding.recent_ids[slot]);
    if (gap < -sibling_distance || gap > sibling_distance) continue;
    write_form(out, IdForm::near_recent);
    out.number(slot);
    out.signed_number(gap, 2);
    remember(coding, slot, raw(id));
    return;
  }
  if (BitWriter name; coding.names != nullptr && coding.names->write(name, id)) {
    write_form(out, IdForm::named);
    out.append(name);
  } else {
    write_form(out, IdForm::whole);
    out.bits(raw(id), 64);
  }
  remember(coding, coding.recent_ids.size() - 1, raw(id));
}

Id read_id(BitReader& in, Coding& coding) {
  switch (static_cast<IdForm>(in.bits(2))) {
    case IdForm::small:
      return Id{in.number_up_to(small_ids - 1, 4)};
    case IdForm::near_recent: {
      const auto slot = static_cast<size_t>(in.number_up_to(coding.recent_ids.size() - 1));
      remember(coding, slot, coding.recent_ids[slot] + static_cast<uint64_t>(in.signed_number(2)));
      break;
    }
    case IdForm::named:
      if (coding.names == nullptr) in.fail("an id is named where only whole ids are allowed");
      remember(coding, coding.recent_ids.size() - 1, coding.names == nullptr ? 0 : raw(coding.names->read(in)));
      break;
    case IdForm::whole:
      remember(coding, coding.recent_ids.size() - 1, in.bits(64));
      break;
  }
  return Id{coding.recent_ids[0]};
}

void write_point(BitWriter& out, Point point, Point from) {
  const int shift = out.flag(((point.x | point.y) & ((1 << coarse_shift) - 1)) == 0) ? coarse_shift : 0;
  const uint64_t x = zigzag(int64_t{point.x >> shift} - (from.x >> shift));
  const uint64_t y = zigzag(int64_t{point.y >> shift} - (from.y >> shift));
  const int width = static_cast<int>(std::bit_width(x | y));
  out.number(static_cast<uint64_t>(width), 3);
  const BitContext context = out.context();
  out.about(subtopic(context, 2 * static_cast<size_t>(width)));
  out.bits(x, width);
  out.about(subtopic(context, 2 * static_cast<size_t>(width) + 1));
  out.bits(y, width);
}

Point read_point(BitReader& in, Point from) {
  const int shift = in.flag() ? coarse_shift : 0;
  const int width = static_cast<int>(in.number_up_to(33, 3));
  const BitContext context = in.context();
  const auto coordinate = [&](int32_t origin, size_t axis) {
    in.about(subtopic(context, 2 * static_cast<size_t>(width) + axis));
    const int64_t steps = (unzigzag(in.bits(width)) + (origin >> shift)) * (1 << shift);
    if (steps < -farthest_coordinate || steps > farthest_coordinate) in.fail("a position is outside any world");
    return in.ok() ? static_cast<int32_t>(steps) : 0;
  };
  const int32_t x = coordinate(from.x, 0);
  return {x, coordinate(from.y, 1)};
}

void write_value(BitWriter& out, const Type& type, const void* value, const void* base, Coding& coding) {
  switch (type.form) {
    case Form::id:
      write_id(out, *static_cast<const Id*>(value), coding);
      break;
    case Form::position:
    case Form::offset:
      write_position(out, *static_cast<const Point*>(value), *static_cast<const Point*>(base),
                     type.form == Form::position ? coding.anchor : Point{});
      break;
    case Form::text:
      out.text(std::string_view(*static_cast<const std::string*>(value)).substr(0, type.capacity));
      break;
    case Form::list:
      write_list(out, type, value, coding);
      break;
    case Form::record:
      write_fields(out, type, value, base, coding);
      break;
    default:
      write_integer(out, type, load_integer(type, value));
  }
}

void read_value(BitReader& in, const Type& type, void* value, Coding& coding) {
  switch (type.form) {
    case Form::id:
      *static_cast<Id*>(value) = read_id(in, coding);
      break;
    case Form::position:
    case Form::offset: {
      Point& point = *static_cast<Point*>(value);
      const Point anchor = type.form == Form::position ? coding.anchor : Point{};
      point = read_point(in, in.flag() ? point : anchor);
      break;
    }
    case Form::text:
      *static_cast<std::string*>(value) = in.text(type.capacity);
      break;
    case Form::list:
      read_list(in, type, value, coding);
      break;
    case Form::record:
      read_fields(in, type, value, coding);
      break;
    default:
      store_integer(type, value, read_integer(in, type));
  }
}

void write_record(BitWriter& out, const Value& record, Coding& coding) {
  write_value(out, record.type(), record.data(), record.type().blank, coding);
}

Value read_record(BitReader& in, const Type& type, Coding& coding) {
  std::shared_ptr<void> record = type.copy(type.blank);
  read_value(in, type, record.get(), coding);
  return {type, std::move(record)};
}

}  // namespace myriad
