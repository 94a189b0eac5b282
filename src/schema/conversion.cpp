#include "schema/conversion.h"

#include <algorithm>

#include "fixed/point.h"

namespace myriad {
namespace {

bool counts(Form form) { return form == Form::boolean || form == Form::integer; }

std::string range_in_words(const Type& type) {
  return std::to_string(type.least) + " to " + (type.unbounded ? "any" : std::to_string(type.most));
}

}  // namespace

Conversion::Conversion(const Type& from, const Type& to, std::string path)
    : from_(&from),
      to_(&to),
      path_(std::move(path)),
      compatible_(from.form == to.form || (counts(from.form) && counts(to.form))) {
  if (!compatible_) {
    differences_.push_back(path_ + ": holds another sort of value now, and starts from its default");
  } else if (counts(to.form) && range_in_words(from) != range_in_words(to)) {
    differences_.push_back(path_ + ": range was " + range_in_words(from) + ", is " + range_in_words(to));
  } else if (from.capacity != to.capacity) {
    differences_.push_back(path_ + ": limit was " + std::to_string(from.capacity) + ", is " +
                           std::to_string(to.capacity));
  }
  if (!compatible_) return;
  if (to.form == Form::choice) match_choices();
  if (to.form == Form::list) parts_.emplace_back(*from.element, *to.element, path_ + "[]");
  if (to.form == Form::record) match_fields();
}

void Conversion::match_fields() {
  for (const Field& field : to_->fields) {
    const std::string path = path_ + "." + std::string(field.name);
    const auto old = std::ranges::find(from_->fields, field.name, &Field::name);
    if (old == from_->fields.end()) {
      differences_.push_back(path + ": added" + (field.since > 1 ? " in version " + std::to_string(field.since) : ""));
      continue;
    }
    Conversion& part = parts_.emplace_back(old->type, field.type, path);
    part.from_offset_ = old->offset;
    part.to_offset_ = field.offset;
  }
  for (const Field& old : from_->fields) {
    if (std::ranges::count(to_->fields, old.name, &Field::name) == 0) {
      differences_.push_back(path_ + "." + std::string(old.name) + ": removed");
    }
  }
}

void Conversion::match_choices() {
  std::string gone;
  for (const std::string_view name : from_->choices) {
    const auto found = std::ranges::find(to_->choices, name);
    choices_.push_back(found == to_->choices.end() ? -1 : found - to_->choices.begin());
    if (choices_.back() < 0) gone += (gone.empty() ? ", and lost " : ", ") + std::string(name);
  }
  if (from_->choices != to_->choices) differences_.push_back(path_ + ": choices changed" + gone);
}

void Conversion::carry_number(const void* value, void* result) {
  const int64_t number = load_integer(*from_, value);
  const bool past_int64 = from_->unbounded && number < 0;
  int64_t kept = std::clamp(number, to_->least, to_->most);
  if (past_int64) kept = to_->unbounded ? number : to_->most;
  altered_ += kept != number ? 1 : 0;
  store_integer(*to_, result, kept);
}

void Conversion::carry_text(const std::string& text, std::string& result) {
  size_t size = std::min(text.size(), to_->capacity);
  // Never half of a UTF-8 character.
  while (size > 0 && size < text.size() && (static_cast<uint8_t>(text[size]) & 0xc0U) == 0x80U) --size;
  altered_ += size != text.size() ? 1 : 0;
  result = text.substr(0, size);
}

void Conversion::carry(const void* value, void* result, const Rename& rename) {
  if (!compatible_) {
    ++altered_;
    return;
  }
  switch (to_->form) {
    case Form::boolean:
    case Form::integer:
      return carry_number(value, result);
    case Form::choice:
      if (const auto old = static_cast<size_t>(load_integer(*from_, value));
          old < choices_.size() && choices_[old] >= 0) {
        return store_integer(*to_, result, choices_[old]);
      }
      ++altered_;
      return;
    case Form::id:
      *static_cast<Id*>(result) = rename(*static_cast<const Id*>(value));
      return;
    case Form::position:
    case Form::offset:
      *static_cast<Point*>(result) = *static_cast<const Point*>(value);
      return;
    case Form::text:
      return carry_text(*static_cast<const std::string*>(value), *static_cast<std::string*>(result));
    case Form::list: {
      const size_t count = std::min(from_->count(value), to_->capacity);
      altered_ += count != from_->count(value) ? 1 : 0;
      to_->resize(result, 0);
      auto* items = static_cast<std::byte*>(to_->resize(result, count));
      for (size_t i = 0; i < count; ++i) parts_[0].carry(from_->item(value, i), items + i * to_->element->size, rename);
      return;
    }
    case Form::record:
      for (Conversion& part : parts_) {
        part.carry(static_cast<const std::byte*>(value) + part.from_offset_,
                   static_cast<std::byte*>(result) + part.to_offset_, rename);
      }
  }
}

void Conversion::report(std::vector<std::string>& lines) const {
  for (const std::string& difference : differences_) {
    lines.push_back(difference + (altered_ == 0 ? "" : " (values altered: " + std::to_string(altered_) + ")"));
  }
  for (const Conversion& part : parts_) part.report(lines);
}

}  // namespace myriad
