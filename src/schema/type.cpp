#include "myriad/detail/type.h"

#include <bit>
#include <cstring>
#include <string>

#include "myriad/fixed/hash.h"

namespace myriad {
namespace {

template <class T>
T load(const void* value) {
  T loaded;
  std::memcpy(&loaded, value, sizeof loaded);
  return loaded;
}

// Far cheaper than `hash_step`, and still a bijection of the state; `hash_value` scrambles the end result.
uint64_t absorb(uint64_t state, uint64_t value) { return (std::rotl(state, 29) ^ value) * 0x9fb21c651e98df25ULL + 1; }

uint64_t absorb_value(uint64_t state, const Type& type, const void* value, Sight sight) {
  switch (type.form) {
    case Form::text:
      return absorb(state, hash_text(*static_cast<const std::string*>(value)));
    case Form::list: {
      const size_t count = type.count(value);
      state = absorb(state, count);
      for (size_t i = 0; i < count; ++i)
        state = absorb_value(state, *type.element, type.item(value, i), Sight::everything);
      return state;
    }
    case Form::record:
      for (const Field& field : type.fields) {
        if (field.seen_with(sight)) state = absorb_value(state, field.type, field.in(value), Sight::everything);
      }
      return state;
    default:  // A point is eight bytes, and reads as one integer.
      return absorb(state, static_cast<uint64_t>(load_integer(type, value)));
  }
}

}  // namespace

int64_t load_integer(const Type& type, const void* value) {
  switch (type.size) {
    case 1:
      return type.is_signed ? int64_t{load<int8_t>(value)} : int64_t{load<uint8_t>(value)};
    case 2:
      return type.is_signed ? int64_t{load<int16_t>(value)} : int64_t{load<uint16_t>(value)};
    case 4:
      return type.is_signed ? int64_t{load<int32_t>(value)} : int64_t{load<uint32_t>(value)};
    default:
      return load<int64_t>(value);
  }
}

void store_integer(const Type& type, void* value, int64_t number) { std::memcpy(value, &number, type.size); }

uint64_t hash_value(const Type& type, const void* value, Sight sight) {
  return scramble(absorb_value(1, type, value, sight));
}

bool same_value(const Type& type, const void* a, const void* b, Sight sight) {
  switch (type.form) {
    case Form::text:
      return *static_cast<const std::string*>(a) == *static_cast<const std::string*>(b);
    case Form::list: {
      const size_t count = type.count(a);
      if (count != type.count(b)) return false;
      for (size_t i = 0; i < count; ++i) {
        if (!same_value(*type.element, type.item(a, i), type.item(b, i))) return false;
      }
      return true;
    }
    case Form::record:
      for (const Field& field : type.fields) {
        if (field.seen_with(sight) && !same_value(field.type, field.in(a), field.in(b))) return false;
      }
      return true;
    default:
      return load_integer(type, a) == load_integer(type, b);
  }
}

void assign_value(const Type& type, void* to, const void* from) {
  if (to == from) return;
  switch (type.form) {
    case Form::text:
      *static_cast<std::string*>(to) = *static_cast<const std::string*>(from);
      break;
    case Form::list: {
      const size_t count = type.count(from);
      auto* items = static_cast<std::byte*>(type.resize(to, count));
      for (size_t i = 0; i < count; ++i)
        assign_value(*type.element, items + i * type.element->size, type.item(from, i));
      break;
    }
    case Form::record:
      for (const Field& field : type.fields) assign_value(field.type, field.in(to), field.in(from));
      break;
    default:
      std::memcpy(to, from, type.size);
  }
}

}  // namespace myriad
