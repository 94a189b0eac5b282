#include "cli/play/typed_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "cli/play/settings_list.h"
#include "schema/inspect.h"

namespace myriad::cli {
namespace {

using Mistake = std::optional<std::string>;

bool names_players(const Field& field) { return field.name == "player" || field.name == "players"; }
bool takes_many(const Field& field) { return field.type.form == Form::list || field.name == "text"; }
bool is_yes_or_no(const std::string& word) { return word == "yes" || word == "no"; }

std::string placeholder(const Field& field, const Type& type) {
  Strings parts;
  switch (type.form) {
    case Form::boolean:
      return "yes or no";
    case Form::integer:
      return type.most < 2000 ? fmt::format("{} to {}", type.least, type.most) : "NUMBER";
    case Form::choice:
      return joined({type.choices.begin(), type.choices.end()}, SIZE_MAX, " or ");
    case Form::id:
      return names_players(field) ? "PLAYER" : "THING";
    case Form::position:
      return "PLACE";
    case Form::offset:
      return "EAST,SOUTH";
    case Form::text:
      return "NAME";
    case Form::list:
      return type.element->form == Form::id ? placeholder(field, *type.element) + "S"
                                            : "several of " + placeholder(field, *type.element);
    case Form::record:
      for (const Field& part : type.fields) parts.emplace_back(part.name);
  }
  return joined(parts, SIZE_MAX, ",");
}

Mistake store_number(const Type& type, const std::string& word, void* value) {
  const auto number = number_in<int64_t>(word);
  if (!number || *number < type.least || *number > type.most)
    return fmt::format("{} is not a whole number from {} to {}", word, type.least, type.most);
  store_integer(type, value, *number);
  return {};
}

Mistake store_id(const Field& field, const std::string& word, Id& id, const SceneIndex& index) {
  if (names_players(field)) {
    const auto player = index.find_player(word);
    if (!player) return player.error();
    id = Id{*player};
    return {};
  }
  const auto ids = index.find_ids(lower_case(word), false);
  if (!ids) return ids.error();
  id = ids->front();
  return {};
}

Mistake store_word(const Field& field, const Type& type, const std::string& word, void* value,
                   const SceneIndex& index) {
  const auto unexpected = [&] { return fmt::format("expected {}, not {}", placeholder(field, type), word); };
  if (type.form == Form::position || type.form == Form::offset) {
    if (type.form == Form::offset && word.find(',') == std::string::npos) return unexpected();
    const auto position = index.find_position(lower_case(word));
    if (!position) return position.error();
    const auto steps = [](double part) { return static_cast<int32_t>(std::llround(part * steps_per_tile)); };
    *static_cast<Point*>(value) = {steps(position->x), steps(position->y)};
  } else if (type.form == Form::boolean) {
    if (!is_yes_or_no(word)) return unexpected();
    store_integer(type, value, word == "yes" ? 1 : 0);
  } else if (type.form == Form::integer) {
    return store_number(type, word, value);
  } else if (type.form == Form::choice) {
    const auto found = std::ranges::find(type.choices, word);
    if (found == type.choices.end()) return unexpected();
    store_integer(type, value, found - type.choices.begin());
  } else if (type.form == Form::id) {
    return store_id(field, word, *static_cast<Id*>(value), index);
  } else if (type.form == Form::text) {
    *static_cast<std::string*>(value) = word;
  } else if (type.form == Form::record) {
    size_t start = 0;
    for (const Field& part : type.fields) {
      if (start > word.size()) break;
      const std::string piece = word.substr(start, word.find(',', start) - start);
      if (Mistake mistake = store_word(part, part.type, piece, part.in(value), index)) return mistake;
      start += piece.size() + 1;
    }
    if (start <= word.size()) return unexpected();
  } else {
    return "it cannot be typed";
  }
  return {};
}

Mistake store_words(const Field& field, const Strings& words, void* value, const SceneIndex& index) {
  const Type& type = field.type;
  if (words.empty() && type.form == Form::boolean) return store_word(field, type, "yes", value, index);
  if (words.empty()) return "expected " + placeholder(field, type);
  if (const auto named_list = settings_list_for(field, index.scene().settings)) {
    const auto place = named_list->index_of(joined(words, SIZE_MAX, " "));
    return place ? store_number(type, std::to_string(*place), value) : place.error();
  }
  if (type.form != Form::list) {
    if (words.size() > 1 && type.form != Form::text) return "it takes one word, not " + joined(words, 4, " ");
    return store_word(field, type, joined(words, SIZE_MAX, " "), value, index);
  }
  const bool of_entities = type.element->form == Form::id && !names_players(field);
  std::vector<Id> ids;
  for (const std::string& word : of_entities ? words : Strings()) {
    const auto called = index.find_ids(lower_case(word), true);
    if (!called) return called.error();
    for (const Id id : *called) {
      if (std::ranges::count(ids, id) == 0) ids.push_back(id);
    }
  }
  const size_t count = of_entities ? ids.size() : words.size();
  if (count > type.capacity) return fmt::format("that is {}, and the limit is {}", count, type.capacity);
  void* items = type.resize(value, count);
  std::ranges::copy(ids, static_cast<Id*>(items));
  for (size_t nth = 0; !of_entities && nth < count; ++nth) {
    void* item = static_cast<std::byte*>(items) + nth * type.element->size;
    if (Mistake mistake = store_word(field, *type.element, words[nth], item, index)) return mistake;
  }
  return {};
}

std::vector<const Field*> in_typing_order(const Type& type) {
  std::vector<const Field*> fields;
  for (const bool required : {true, false}) {
    for (const Field& field : type.fields) {
      if (field.required == required) fields.push_back(&field);
    }
  }
  return fields;
}

}  // namespace

std::vector<TypedWord> typed_words(std::string_view line) {
  std::vector<TypedWord> words;
  while (!(line = trimmed(line)).empty()) {
    const bool quoted = line.starts_with('"');
    line.remove_prefix(quoted ? 1 : 0);
    words.push_back({std::string(line.substr(0, line.find_first_of(quoted ? "\"" : " \t"))), quoted});
    line.remove_prefix(std::min(line.size(), words.back().text.size() + 1));
  }
  return words;
}

Result<Value> typed_request(const Type& type, std::span<const TypedWord> words, const SceneIndex& index) {
  std::map<const Field*, Strings> given;
  Strings unnamed;
  Strings* filling = &unnamed;
  for (const TypedWord& word : words) {
    const auto named = word.quoted ? type.fields.end() : std::ranges::find(type.fields, word.text, &Field::name);
    if (named != type.fields.end() && !given.contains(&*named)) {
      filling = &given[&*named];
    } else {
      filling->push_back(word.text);
    }
  }

  std::vector<const Field*> open = in_typing_order(type);
  std::erase_if(open, [&](const Field* field) { return given.contains(field); });
  auto next = unnamed.begin();
  for (auto field = open.begin(); field != open.end() && next != unnamed.end(); ++field) {
    const auto owed = std::count_if(field + 1, open.end(), [](const Field* later) { return later->required; });
    auto end = next + (takes_many(**field) ? std::max<ptrdiff_t>(unnamed.end() - next - owed, 1) : 1);
    if (field + 1 != open.end()) {
      const auto& choices = field[1]->type.choices;
      end = std::find_first_of(next + 1, end, choices.begin(), choices.end());
    }
    given[*field].assign(next, end);
    next = end;
  }
  if (next != unnamed.end())
    return Error{fmt::format("{} is one word too many. Type {}", *next, usage_of(type, index))};

  const std::shared_ptr<void> record = type.copy(type.blank);
  for (const Field& field : type.fields) {
    if (!given.contains(&field)) {
      if (field.required) return Error{fmt::format("{} is missing. Type {}", field.name, usage_of(type, index))};
    } else if (const Mistake mistake = store_words(field, given[&field], field.in(record.get()), index)) {
      return Error{fmt::format("{}: {}", field.name, *mistake)};
    }
  }
  if (const auto fault = first_fault(type, record.get())) return Error{*fault};
  return Value(type, record);
}

std::string usage_of(const Type& type, const SceneIndex& index) {
  Strings required = {std::string(type.name)};
  Strings optional;
  for (const Field* field : in_typing_order(type)) {
    const bool is_switch = field->type.form == Form::boolean && load_integer(field->type, field->in(type.blank)) == 0;
    const auto named_list = settings_list_for(*field, index.scene().settings);
    const std::string value =
        named_list ? fmt::format("ONE OF THE {}", named_list->title) : placeholder(*field, field->type);
    (field->required ? required : optional)
        .push_back(joined({std::string(field->name), is_switch ? "" : value}, 2, " "));
  }
  return joined({joined(required, SIZE_MAX, " "), joined(optional, SIZE_MAX, "; ")}, 2, ", and optionally ");
}

}  // namespace myriad::cli
