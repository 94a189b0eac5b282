#include "schema/inspect.h"

#include <algorithm>

namespace myriad {
namespace {

std::string inside(const Field& field, const std::string& rest) {
  const bool nested = field.type.form == Form::record && !rest.empty();
  return std::string(field.name) + (nested ? "." : "") + rest;
}

std::string inside(const Type& list, size_t index, const std::string& rest) {
  return "[" + std::to_string(index) + "]" + (list.element->form == Form::record ? "." : "") + rest;
}

}  // namespace

std::optional<std::string> first_fault(const Type& type, const void* value) {
  const auto too_long = [&](size_t count) {
    return " is " + std::to_string(count) + " long, over the limit of " + std::to_string(type.capacity);
  };
  switch (type.form) {
    case Form::boolean:
    case Form::integer:
    case Form::choice: {
      const int64_t number = load_integer(type, value);
      if (type.unbounded || (number >= type.least && number <= type.most)) break;
      return " is " + std::to_string(number) + ", outside " + std::to_string(type.least) + " to " +
             std::to_string(type.most);
    }
    case Form::text:
      if (const size_t size = static_cast<const std::string*>(value)->size(); size > type.capacity)
        return too_long(size);
      break;
    case Form::list:
      if (type.count(value) > type.capacity) return too_long(type.count(value));
      for (size_t i = 0; i < type.count(value); ++i) {
        if (const auto fault = first_fault(*type.element, type.item(value, i))) return inside(type, i, *fault);
      }
      break;
    case Form::record:
      for (const Field& field : type.fields) {
        if (const auto fault = first_fault(field.type, field.in(value))) return inside(field, *fault);
      }
      break;
    default:
      break;
  }
  return std::nullopt;
}

std::optional<std::string> first_difference(const Type& type, const void* a, const void* b, Sight sight) {
  if (same_value(type, a, b, sight)) return std::nullopt;
  for (const Field& field : type.fields) {
    if (!field.seen_with(sight)) continue;
    if (const auto rest = first_difference(field.type, field.in(a), field.in(b))) return inside(field, *rest);
  }
  if (type.form == Form::list && type.count(a) == type.count(b)) {
    for (size_t i = 0; i < type.count(a); ++i) {
      if (const auto rest = first_difference(*type.element, type.item(a, i), type.item(b, i)))
        return inside(type, i, *rest);
    }
  }
  return "";
}

bool all_ids(const Type& type, const void* value, const std::function<bool(Id)>& passes) {
  if (type.form == Form::id) return passes(*static_cast<const Id*>(value));
  for (size_t nth = 0; type.form == Form::list && nth < type.count(value); ++nth) {
    if (!all_ids(*type.element, type.item(value, nth), passes)) return false;
  }
  return std::ranges::all_of(type.fields,
                             [&](const Field& field) { return all_ids(field.type, field.in(value), passes); });
}

}  // namespace myriad
