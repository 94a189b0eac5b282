#include "myriad/schema/describe.h"

#include "myriad/fixed/hash.h"

namespace myriad {

Type& FieldOptions::leaf() { return field_.type.form == Form::list ? *field_.type.element : field_.type; }

FieldOptions& FieldOptions::range(int64_t least, int64_t most) {
  leaf().least = least;
  leaf().most = most;
  leaf().unbounded = false;
  return *this;
}

FieldOptions& FieldOptions::choices(std::span<const std::string_view> names) {
  leaf().choices.assign(names.begin(), names.end());
  return range(0, static_cast<int64_t>(names.size()) - 1);
}

FieldOptions& FieldOptions::offset() {
  leaf().form = Form::offset;
  return *this;
}

FieldOptions& FieldOptions::at_most(size_t capacity) {
  field_.type.capacity = capacity;
  return *this;
}

FieldOptions& FieldOptions::required() {
  field_.required = true;
  return *this;
}

FieldOptions& FieldOptions::since(uint16_t version) {
  field_.since = version;
  return *this;
}

FieldOptions& FieldOptions::renamed_from(std::string_view former) {
  field_.former_names.push_back(former);
  return *this;
}

FieldOptions& FieldOptions::renamed_choice(std::string_view former, std::string_view present) {
  leaf().renamed_choices.emplace_back(former, present);
  return *this;
}

uint64_t Value::hash() const { return hash_of(hash_text(type_->name), hash_value(*type_, data())); }

}  // namespace myriad
