#include "schema/json.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace myriad {
namespace {

using Fault = std::optional<std::string>;

constexpr int64_t farthest_thousandths = int64_t{2} * max_world_tiles * 1000;

int64_t rescale(int64_t value, int64_t numerator, int64_t denominator) {
  return (value * numerator + (value < 0 ? -denominator : denominator) / 2) / denominator;
}

Fault expected(const Json& found, const std::string& wanted) {
  constexpr size_t longest_quote = 40;
  std::string quote = json_text(found);
  if (quote.size() > longest_quote) quote = quote.substr(0, longest_quote) + "...";
  return ": found " + quote + ", expected " + wanted;
}

bool is_integer_within(const Json& json, int64_t least, int64_t most) {
  if (!json.is_number_integer() || (json.is_number_unsigned() && json.get<uint64_t>() > INT64_MAX)) return false;
  return json.get<int64_t>() >= least && json.get<int64_t>() <= most;
}

template <class Names, class Name>
std::string listed(const Names& names, Name name_of) {
  std::string text;
  for (const auto& name : names) text += (text.empty() ? "" : ", ") + std::string(name_of(name));
  return text;
}

Fault read(const Type& type, const Json& json, void* value);

Fault read_fields(const Type& type, const Json& json, void* value) {
  if (!json.is_object()) return expected(json, "an object");
  for (const auto& [key, member] : json.items()) {
    const auto field = std::ranges::find(type.fields, key, &Field::name);
    if (field == type.fields.end()) {
      return "." + key.substr(0, 40) + ": no such field; there are " +
             listed(type.fields, [](const Field& f) { return f.name; });
    }
    if (const Fault fault = read(field->type, member, field->in(value))) return "." + key + *fault;
  }
  for (const Field& field : type.fields) {
    if (field.required && !json.contains(std::string(field.name))) return "." + std::string(field.name) + ": missing";
  }
  return std::nullopt;
}

Fault read_items(const Type& type, const Json& json, void* value) {
  if (!json.is_array()) return expected(json, "a list");
  if (json.size() > type.capacity) {
    return ": has " + std::to_string(json.size()) + " items, over the limit of " + std::to_string(type.capacity);
  }
  auto* items = static_cast<std::byte*>(type.resize(value, json.size()));
  for (size_t i = 0; i < json.size(); ++i) {
    if (const Fault fault = read(*type.element, json[i], items + i * type.element->size)) {
      return "[" + std::to_string(i) + "]" + *fault;
    }
  }
  return std::nullopt;
}

Fault read_id(const Json& json, Id& id) {
  const std::string text = json.is_string() ? json.get<std::string>() : "";
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return expected(json, "an id: digits in a string");
  id = Id{number};
  return std::nullopt;
}

Fault read_point(const Json& json, Point& point) {
  const auto fits = [](const Json& part) {
    return is_integer_within(part, -farthest_thousandths, farthest_thousandths);
  };
  if (!json.is_array() || json.size() != 2 || !fits(json[0]) || !fits(json[1])) {
    return expected(json, "[x, y] in whole thousandths of a tile, within " + std::to_string(farthest_thousandths));
  }
  point.x = static_cast<int32_t>(rescale(json[0].get<int64_t>(), steps_per_tile, 1000));
  point.y = static_cast<int32_t>(rescale(json[1].get<int64_t>(), steps_per_tile, 1000));
  return std::nullopt;
}

Fault read(const Type& type, const Json& json, void* value) {
  switch (type.form) {
    case Form::boolean:
      if (!json.is_boolean()) return expected(json, "true or false");
      store_integer(type, value, json.get<bool>() ? 1 : 0);
      break;
    case Form::integer:
      if (!(type.unbounded && json.is_number_unsigned()) && !is_integer_within(json, type.least, type.most)) {
        return expected(json, "a whole number from " + std::to_string(type.least) + " to " + std::to_string(type.most));
      }
      store_integer(type, value, json.get<int64_t>());
      break;
    case Form::choice: {
      const auto found = std::ranges::find(type.choices, json.is_string() ? json.get<std::string>() : "");
      if (found == type.choices.end()) return expected(json, "one of " + listed(type.choices, std::identity{}));
      store_integer(type, value, found - type.choices.begin());
      break;
    }
    case Form::id:
      return read_id(json, *static_cast<Id*>(value));
    case Form::position:
    case Form::offset:
      return read_point(json, *static_cast<Point*>(value));
    case Form::text:
      if (!json.is_string() || json.get_ref<const std::string&>().size() > type.capacity) {
        return expected(json, "text of at most " + std::to_string(type.capacity) + " bytes");
      }
      *static_cast<std::string*>(value) = json.get<std::string>();
      break;
    case Form::list:
      return read_items(type, json, value);
    case Form::record:
      return read_fields(type, json, value);
  }
  return std::nullopt;
}

// Checks the shape without building anything, and keeps the parser's own account of a syntax error.
class Outline : public nlohmann::json_sax<Json> {
 public:
  explicit Outline(size_t most_keys) : most_keys_(most_keys) {}
  const std::string& fault() const { return fault_; }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*value*/) override {
    return ++keys_ <= most_keys_ || refuse("more than " + std::to_string(most_keys_) + " keys");
  }
  bool start_object(size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }
  bool start_array(size_t /*size*/) override {
    return ++depth_ <= deepest_json || refuse("nested more than " + std::to_string(deepest_json) + " deep");
  }
  bool end_array() override {
    --depth_;
    return true;
  }
  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    return refuse("not valid JSON, at byte " + std::to_string(position));
  }

 private:
  bool refuse(std::string reason) {
    fault_ = std::move(reason);
    return false;
  }

  size_t most_keys_;
  size_t keys_ = 0;
  size_t depth_ = 0;
  std::string fault_;
};

}  // namespace

Result<Json> parse_json(std::string_view text, size_t most_keys) {
  // The parser would take a zero byte for the end, and ignore whatever follows.
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    return Error{"not valid JSON, at byte " + std::to_string(zero + 1)};
  }
  if (Outline outline(most_keys); !Json::sax_parse(text, &outline)) return Error{outline.fault()};
  return Json::parse(text, nullptr, false);
}

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_of(Point point) {
  return Json::array({rescale(point.x, 1000, steps_per_tile), rescale(point.y, 1000, steps_per_tile)});
}

Json json_of(Id id) { return std::to_string(raw(id)); }

Json json_of(const Type& type, const void* value, Sight sight) {
  switch (type.form) {
    case Form::boolean:
      return load_integer(type, value) != 0;
    case Form::integer:
      return type.is_signed ? Json(load_integer(type, value)) : Json(static_cast<uint64_t>(load_integer(type, value)));
    case Form::choice: {
      const auto index = static_cast<size_t>(load_integer(type, value));
      return index < type.choices.size() ? Json(type.choices[index]) : Json();
    }
    case Form::id:
      return json_of(*static_cast<const Id*>(value));
    case Form::position:
    case Form::offset:
      return json_of(*static_cast<const Point*>(value));
    case Form::text:
      return *static_cast<const std::string*>(value);
    case Form::list: {
      Json items = Json::array();
      for (size_t i = 0; i < type.count(value); ++i) items.push_back(json_of(*type.element, type.item(value, i)));
      return items;
    }
    case Form::record:
      break;
  }
  Json members = Json::object();
  for (const Field& field : type.fields) {
    if (field.seen_with(sight)) members[std::string(field.name)] = json_of(field.type, field.in(value));
  }
  return members;
}

Result<Value> record_from_json(const Type& type, const Json& json) {
  std::shared_ptr<void> record = type.copy(type.blank);
  if (const Fault fault = read(type, json, record.get())) return Error{fault->substr(fault->front() == '.' ? 1 : 2)};
  return Value(type, std::move(record));
}

Json json_of_type(const Type& type) {
  static constexpr std::array<const char*, 9> forms = {"boolean", "integer", "choice", "id",    "position",
                                                       "offset",  "text",    "list",   "record"};
  Json json = {{"form", forms[static_cast<size_t>(type.form)]}};
  if (type.form == Form::integer) {
    json["signed"] = type.is_signed;
    if (!type.unbounded) json["range"] = {type.least, type.most};
  }
  if (type.form == Form::choice) json["choices"] = type.choices;
  if (type.form == Form::text || type.form == Form::list) json["at_most"] = type.capacity;
  if (type.form == Form::list) json["element"] = json_of_type(*type.element);
  if (type.form != Form::record) return json;
  json["name"] = type.name;
  json["fields"] = Json::array();
  for (const Field& field : type.fields) {
    json["fields"].push_back({{"name", field.name},
                              {"type", json_of_type(field.type)},
                              {"default", json_of(field.type, field.in(type.blank))},
                              {"secret", field.secret},
                              {"since", field.since}});
  }
  return json;
}

}  // namespace myriad
