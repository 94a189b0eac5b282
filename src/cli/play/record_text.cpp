#include "cli/play/record_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/play/settings_list.h"

namespace myriad::cli {
namespace {

constexpr size_t most_items_read = 24;

std::string fields_in_words(const Type& type, const void* record, const void* before, SceneIndex& index);

std::string time_in_words(Tick tick, const Scene& scene) {
  if (tick <= scene.tick) return "now";
  const size_t seconds = (tick - scene.tick) / static_cast<Tick>(scene.ticks_per_second);
  return "in " + (seconds < 120 ? count_of(seconds, "second") : count_of(seconds / 60, "minute"));
}

std::string id_in_words(Id id, SceneIndex& index) {
  if (id == Id::none) return "none";
  if (raw(id) <= last_player) return fmt::format("player {}", raw(id));
  const SceneEntity* entity = index.find(id);
  return entity != nullptr ? index.name_of(*entity) : fmt::format("number {}", index.number_of(id));
}

std::string value_in_words(const Type& type, const void* value, SceneIndex& index) {
  switch (type.form) {
    case Form::boolean:
      return load_integer(type, value) != 0 ? "yes" : "no";
    case Form::integer:
      return type.unbounded ? std::to_string(*static_cast<const uint64_t*>(value))
                            : std::to_string(load_integer(type, value));
    case Form::choice:
      return spaced(type.choices.at(static_cast<size_t>(load_integer(type, value))));
    case Form::id:
      return id_in_words(*static_cast<const Id*>(value), index);
    case Form::position:
    case Form::offset: {
      const Point point = *static_cast<const Point*>(value);
      return map_place({point.x / double{steps_per_tile}, point.y / double{steps_per_tile}});
    }
    case Form::text:
      return *static_cast<const std::string*>(value);
    case Form::list: {
      Strings items(type.count(value), "more");
      for (size_t nth = 0; nth < std::min(items.size(), most_items_read); ++nth)
        items[nth] = value_in_words(*type.element, type.item(value, nth), index);
      return items.empty() ? "none"
                           : joined(items, most_items_read, type.element->form == Form::record ? "; " : " and ");
    }
    case Form::record:
      return fields_in_words(type, value, type.blank, index);
  }
  return "";
}

std::string fields_in_words(const Type& type, const void* record, const void* before, SceneIndex& index) {
  Strings parts;
  for (const Field& field : type.fields) {
    const void* value = field.in(record);
    const bool same = same_value(field.type, value, field.in(before));
    const std::string name = spaced(field.name);
    if (const auto named_list = settings_list_for(field, index.scene().settings)) {
      // Its first entry is worth saying, though zero is the default.
      const auto place = static_cast<size_t>(load_integer(field.type, value));
      if (place < named_list->names.size() && (!same || before == type.blank)) {
        parts.push_back(name + " " + named_list->names[place]);
      } else if (!same) {
        parts.push_back("no " + name);
      }
    } else if (same) {
      continue;
    } else if (field.type.form == Form::record) {
      parts.push_back(fields_in_words(field.type, value, field.in(before), index));
    } else if (field.type.form == Form::boolean) {
      parts.push_back(load_integer(field.type, value) != 0 ? name : "not " + name);
    } else if (field.type.unbounded && (name.ends_with(" at") || name.ends_with(" until"))) {
      parts.push_back(fmt::format("{} {}{}", name.substr(0, name.rfind(' ')), name.ends_with("until") ? "ends " : "",
                                  time_in_words(*static_cast<const Tick*>(value), index.scene())));
    } else if (name == "id" || name == "name" || name == "kind" || name == "reason" || name == "text") {
      parts.push_back(value_in_words(field.type, value, index));
    } else {
      parts.push_back(name + " " + value_in_words(field.type, value, index));
    }
  }
  return joined(parts);
}

}  // namespace

std::string fields_text(const Type& type, const void* record, SceneIndex& index) {
  return fields_in_words(type, record, type.blank, index);
}

std::string record_text(const Value& record, const Value& before, SceneIndex& index) {
  const Type& type = record.type();
  const std::string fields = fields_in_words(type, record.data(), before ? before.data() : type.blank, index);
  return sentence(joined({spaced(type.name), fields}, 2, ": "));
}

}  // namespace myriad::cli
