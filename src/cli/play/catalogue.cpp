#include "cli/play/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace myriad::cli {

Result<size_t> Catalogue::place_of(const std::string& typed) const {
  const std::string wanted = lower_case(typed);
  std::vector<size_t> near;
  for (size_t place = 0; place < names.size(); ++place) {
    const std::string name = lower_case(names[place]);
    if (name == wanted) return place;
    if (name.find(wanted) != std::string::npos) near.push_back(place);
  }
  if (near.size() == 1) return near.front();
  return Error{fmt::format("expected one of {}, not {}", in_a_row(names), typed)};
}

std::vector<Catalogue> catalogues_in(const Value& settings) {
  std::vector<Catalogue> catalogues;
  if (!settings) return catalogues;
  for (const Field& field : settings.type().fields) {
    if (field.type.form != Form::list) continue;
    const std::vector<Field>& columns = field.type.element->fields;
    const auto name = std::ranges::find(columns, "name", &Field::name);
    if (name == columns.end() || name->type.form != Form::text) continue;
    Catalogue& catalogue = catalogues.emplace_back(Catalogue{field.name, &field.type, field.in(settings.data())});
    for (size_t place = 0; place < field.type.count(catalogue.items); ++place)
      catalogue.names.push_back(*static_cast<const std::string*>(name->in(field.type.item(catalogue.items, place))));
  }
  return catalogues;
}

std::optional<Catalogue> catalogue_for(const Field& field, const Value& settings) {
  if (field.type.form != Form::integer) return {};
  for (Catalogue& catalogue : catalogues_in(settings)) {
    if (catalogue.title == plural(field.name)) return std::move(catalogue);
  }
  return {};
}

}  // namespace myriad::cli
