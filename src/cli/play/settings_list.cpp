#include "cli/play/settings_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace myriad::cli {

Result<size_t> SettingsList::index_of(const std::string& typed) const {
  const std::string wanted = lower_case(typed);
  std::vector<size_t> near;
  for (size_t place = 0; place < names.size(); ++place) {
    const std::string name = lower_case(names[place]);
    if (name == wanted) return place;
    if (name.find(wanted) != std::string::npos) near.push_back(place);
  }
  if (near.size() == 1) return near.front();
  return Error{fmt::format("expected one of {}, not {}", joined(names), typed)};
}

std::vector<SettingsList> settings_lists_in(const Value& settings) {
  std::vector<SettingsList> lists;
  if (!settings) return lists;
  for (const Field& field : settings.type().fields) {
    if (field.type.form != Form::list) continue;
    const std::vector<Field>& columns = field.type.element->fields;
    const auto name = std::ranges::find(columns, "name", &Field::name);
    if (name == columns.end() || name->type.form != Form::text) continue;
    SettingsList& named_list = lists.emplace_back(SettingsList{field.name, &field.type, field.in(settings.data())});
    for (size_t place = 0; place < field.type.count(named_list.items); ++place)
      named_list.names.push_back(*static_cast<const std::string*>(name->in(field.type.item(named_list.items, place))));
  }
  return lists;
}

std::optional<SettingsList> settings_list_for(const Field& field, const Value& settings) {
  if (field.type.form != Form::integer) return {};
  for (SettingsList& named_list : settings_lists_in(settings)) {
    if (named_list.title == plural(field.name)) return std::move(named_list);
  }
  return {};
}

}  // namespace myriad::cli
