#include "schema/conversion.h"

#include <algorithm>

#include "myriad/fixed/point.h"

namespace myriad {
namespace {

bool counts(Form form) { return form == Form::boolean || form == Form::integer; }

bool are_compatible(const Type& a, const Type& b) {
  if (a.form == Form::list && b.form == Form::list) return are_compatible(*a.element, *b.element);
  return a.form == b.form || (counts(a.form) && counts(b.form));
}

std::string range_in_words(const Type& type) {
  return std::to_string(type.least) + " to " + (type.unbounded ? "any" : std::to_string(type.most));
}

Id same_id(Id id) { return id; }

// For each field of `to`, the one of `from` that it continues, or null.
std::vector<const Field*> sources_of(const Type& from, const Type& to) {
  std::vector<std::string> stored;
  stored.reserve(from.fields.size());
  for (const Field& field : from.fields) stored.emplace_back(field.name);
  std::vector<std::vector<std::string>> now;
  for (const Field& field : to.fields) {
    std::vector<std::string>& names = now.emplace_back(1, std::string(field.name));
    names.insert(names.end(), field.former_names.begin(), field.former_names.end());
  }
  std::vector<const Field*> sources;
  for (const std::optional<size_t>& place : match_names(stored, now))
    sources.push_back(place ? &from.fields[*place] : nullptr);
  return sources;
}

bool has_all_fields(const Type& type, const Type& wanted) {
  return std::ranges::equal(sources_of(type, wanted), wanted.fields, [](const Field* found, const Field& field) {
    return found != nullptr && are_compatible(found->type, field.type);
  });
}

}  // namespace

std::vector<std::optional<size_t>> match_names(std::span<const std::string> stored,
                                               std::span<const std::vector<std::string>> now) {
  const auto place_of = [&](const std::string& name) {
    const auto found = std::ranges::find(stored, name);
    return found == stored.end() ? std::nullopt : std::optional(static_cast<size_t>(found - stored.begin()));
  };
  std::vector<std::optional<size_t>> places;
  places.reserve(now.size());
  for (const std::vector<std::string>& names : now) places.push_back(place_of(names.front()));
  std::vector<bool> renamed(stored.size());
  for (size_t first = 0; first < now.size(); ++first) {
    // Taking a name from its present holder sends that one to its own former names.
    for (size_t seeker = first; seeker < now.size() && !places[seeker];) {
      const auto former = std::find_if(now[seeker].begin() + 1, now[seeker].end(), [&](const std::string& name) {
        return place_of(name) && !renamed[*place_of(name)];
      });
      if (former == now[seeker].end()) break;
      const std::optional<size_t> place = place_of(*former);
      const auto holder = static_cast<size_t>(std::ranges::find(places, place) - places.begin());
      if (holder < now.size()) places[holder].reset();
      renamed[*place] = true;
      places[seeker] = place;
      seeker = holder;
    }
  }
  return places;
}

uint16_t latest_converter(const Type& type) {
  uint16_t latest = type.element ? latest_converter(*type.element) : 0;
  for (const Converter& converter : type.converters) latest = std::max(latest, converter.version);
  for (const Field& field : type.fields) latest = std::max(latest, latest_converter(field.type));
  return latest;
}

Conversion::Conversion(const Type& from, const Type& to, std::string path, uint16_t stored_version)
    : Conversion({&from, from.blank, stored_version}, to, std::move(path)) {}

Conversion::Conversion(Source from, const Type& to, std::string path)
    : from_(from), to_(&to), path_(std::move(path)), compatible_(are_compatible(*from.type, to)) {
  const Type& stored = *from.type;
  if (!compatible_) {
    difference_ = "holds another sort of value now, and starts from its default";
    return;
  }
  if (counts(to.form) && range_in_words(stored) != range_in_words(to)) {
    difference_ = "range was " + range_in_words(stored) + ", is " + range_in_words(to);
  } else if (stored.capacity != to.capacity) {
    difference_ = "limit was " + std::to_string(stored.capacity) + ", is " + std::to_string(to.capacity);
  }
  if (to.form == Form::choice) match_choices();
  if (to.form == Form::list) parts_.emplace_back(*stored.element, *to.element, path_ + "[]", from.version);
  if (to.form == Form::record) match_fields();
}

Conversion Conversion::part_for(Source record, const Field& from, const Field& to) const {
  Conversion part({&from.type, from.in(record.blank), record.version}, to.type, path_ + "." + std::string(to.name));
  part.from_offset_ = from.offset;
  part.to_offset_ = to.offset;
  return part;
}

void Conversion::match_fields() {
  const Type& from = *from_.type;
  std::vector<const Field*> read;
  for (const Converter& converter : to_->converters) {
    const bool applies = converter.version == 0
                             ? has_all_fields(from, *converter.from) && !has_all_fields(*to_, *converter.from)
                             : from_.version < converter.version;
    if (applies) plan_step(converter, read);
  }
  if (!steps_.empty()) bounds_.emplace_back(*to_, *to_, path_, UINT16_MAX);

  const std::vector<const Field*> sources = sources_of(from, *to_);
  for (size_t nth = 0; const Field& field : to_->fields) {
    const std::string path = path_ + "." + std::string(field.name);
    const Field* old = sources[nth++];
    if (old == nullptr) {
      notes_.push_back(path + ": added" + (field.since > 1 ? " in version " + std::to_string(field.since) : ""));
      continue;
    }
    if (old->name != field.name) notes_.push_back(path + ": renamed from " + std::string(old->name));
    parts_.push_back(part_for(from_, *old, field));
    parts_.back().converted_ = std::ranges::count(read, old) != 0;
  }
  for (const Field& old : from.fields) {
    if (std::ranges::count(read, &old) != 0) {
      notes_.push_back(path_ + "." + std::string(old.name) + ": converted");
    } else if (std::ranges::count(sources, &old) == 0) {
      dropped_.push_back({&old});
    }
  }
}

void Conversion::plan_step(const Converter& converter, std::vector<const Field*>& read) {
  Step& step = steps_.emplace_back();
  step.converter = &converter;
  const std::vector<const Field*> stored = sources_of(*from_.type, *converter.from);
  const std::vector<const Field*> present = sources_of(*to_, *converter.from);
  for (size_t nth = 0; nth < stored.size(); ++nth) {
    const Field& wanted = converter.from->fields[nth];
    if (stored[nth] != nullptr) {
      step.from_stored.push_back(part_for(from_, *stored[nth], wanted));
      read.push_back(stored[nth]);
    }
    if (present[nth] != nullptr)
      step.from_result.push_back(part_for({to_, to_->blank, UINT16_MAX}, *present[nth], wanted));
  }
}

void Conversion::match_choices() {
  const std::vector<std::string_view>& before = from_.type->choices;
  std::string gone;
  for (const std::string_view name : before) {
    auto found = std::ranges::find(to_->choices, name);
    for (const auto& [former, present] : to_->renamed_choices) {
      if (former == name && found == to_->choices.end()) found = std::ranges::find(to_->choices, present);
    }
    choices_.push_back(found == to_->choices.end() ? -1 : found - to_->choices.begin());
    if (choices_.back() < 0) gone += (gone.empty() ? ", and lost " : ", ") + std::string(name);
  }
  if (before != to_->choices) difference_ = "choices changed" + gone;
}

void Conversion::carry_number(const void* value, void* result) {
  const int64_t number = load_integer(*from_.type, value);
  const bool past_int64 = from_.type->unbounded && number < 0;
  // A default may lie outside its field's range.
  if (number == load_integer(*to_, result) && past_int64 == (to_->unbounded && number < 0)) return;
  int64_t kept = std::clamp(number, to_->least, to_->most);
  if (past_int64) kept = to_->unbounded ? number : to_->most;
  lost_ += kept != number ? 1 : 0;
  store_integer(*to_, result, kept);
}

void Conversion::carry_choice(const void* value, void* result) {
  const int64_t old = load_integer(*from_.type, value);
  if (old < 0 || old >= std::ssize(choices_)) {
    lost_ += same_value(*from_.type, value, from_.blank) ? 0 : 1;
  } else if (const int64_t now = choices_[static_cast<size_t>(old)]; now >= 0) {
    store_integer(*to_, result, now);
  } else {
    ++lost_;
  }
}

void Conversion::carry_text(const std::string& text, std::string& result) {
  size_t size = std::min(text.size(), to_->capacity);
  // Never half of a UTF-8 character.
  while (size > 0 && size < text.size() && (static_cast<uint8_t>(text[size]) & 0xc0U) == 0x80U) --size;
  lost_ += size != text.size() ? 1 : 0;
  result = text.substr(0, size);
}

void Conversion::carry_field(const void* record, void* result, const Rename& rename) {
  carry(static_cast<const std::byte*>(record) + from_offset_, static_cast<std::byte*>(result) + to_offset_, rename);
}

void Conversion::carry_record(const void* value, void* result, const Rename& rename) {
  for (Conversion& part : parts_) part.carry_field(value, result, rename);
  for (auto& [field, lost] : dropped_)
    lost += same_value(field->type, field->in(value), field->in(from_.blank)) ? 0 : 1;
  if (!steps_.empty()) run_steps(value, result, rename);
}

void Conversion::run_steps(const void* value, void* result, const Rename& rename) {
  const std::shared_ptr<void> record = to_->copy(result);
  for (Step& step : steps_) {
    const Converter& converter = *step.converter;
    const std::shared_ptr<void> old = converter.from->copy(converter.from->blank);
    for (Conversion& part : step.from_stored) part.carry_field(value, old.get(), rename);
    for (Conversion& part : step.from_result) {
      const auto in = [&](const void* whole) { return static_cast<const std::byte*>(whole) + part.from_offset_; };
      if (std::ranges::count(step.from_stored, part.to_offset_, &Conversion::to_offset_) == 0 ||
          !same_value(*part.from_.type, in(record.get()), in(result)))
        part.carry_field(record.get(), old.get(), same_id);
    }
    converter.call(converter.function, old.get(), record.get());
  }
  assign_value(*to_, result, to_->blank);
  bounds_.front().carry(record.get(), result, same_id);
}

void Conversion::carry(const void* value, void* result, const Rename& rename) {
  const Type& from = *from_.type;
  if (!compatible_) {
    lost_ += same_value(from, value, from_.blank) ? 0 : 1;
    return;
  }
  switch (to_->form) {
    case Form::boolean:
    case Form::integer:
      return carry_number(value, result);
    case Form::choice:
      return carry_choice(value, result);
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
      const size_t count = std::min(from.count(value), to_->capacity);
      lost_ += from.count(value) - count;
      to_->resize(result, 0);
      auto* items = static_cast<std::byte*>(to_->resize(result, count));
      for (size_t i = 0; i < count; ++i) parts_[0].carry(from.item(value, i), items + i * to_->element->size, rename);
      return;
    }
    case Form::record:
      return carry_record(value, result, rename);
  }
}

void Conversion::report(MigrationReport& report) const {
  if (!difference_.empty() || lost_ != 0)
    report.add({path_ + ": " + (difference_.empty() ? "outside its bounds" : difference_), lost_});
  for (const std::string& note : notes_) report.add({note});
  for (const auto& [field, lost] : dropped_) report.add({path_ + "." + std::string(field->name) + ": removed", lost});
  for (const Conversion& part : parts_) {
    if (!part.converted_) part.report(report);
  }
  for (const Step& step : steps_) {
    for (const std::vector<Conversion>* parts : {&step.from_stored, &step.from_result}) {
      for (const Conversion& part : *parts) part.report_losses(report, ", on the way into its conversion");
    }
  }
  for (const Conversion& bounds : bounds_) bounds.report_losses(report, " after its conversion");
}

void Conversion::report_losses(MigrationReport& report, const std::string& when) const {
  MigrationReport all;
  this->report(all);
  for (const MigrationReport::Change& change : all.changes) {
    if (change.values_lost != 0) report.add({change.what + when, change.values_lost});
  }
}

}  // namespace myriad
