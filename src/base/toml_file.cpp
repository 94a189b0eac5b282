#include "base/toml_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/encoding.h"
#include "base/text.h"
#include "base/toml_library.h"
#include "schema/json.h"

namespace myriad {
namespace {

// The parser nests a table for each dot in a key, with no limit of its own.
constexpr ptrdiff_t most_dots_in_a_line = 256;

Json json_from(const toml::node& node) {
  if (const toml::table* table = node.as_table()) {
    Json members = Json::object();
    for (const auto& [key, member] : *table) members[std::string(key.str())] = json_from(member);
    return members;
  }
  if (const toml::array* array = node.as_array()) {
    Json items = Json::array();
    for (const toml::node& item : *array) items.push_back(json_from(item));
    return items;
  }
  if (const auto* number = node.as_integer()) return number->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* truth = node.as_boolean()) return truth->get();
  if (const auto* text = node.as_string()) return text->get();
  return "a date or time";
}

// Of the deepest part of the path that is in the file.
uint32_t line_of(const toml::table& root, std::string_view path) {
  while (!path.empty()) {
    if (const toml::node* node = root.at_path(path).node()) return node->source().begin.line;
    const size_t last_part = path.find_last_of(".[");
    path = path.substr(0, last_part == std::string_view::npos ? 0 : last_part);
  }
  return 1;
}

}  // namespace

Value parse_rule_file(const Type& type, std::string bytes, std::string_view name, RuleCheck check) {
  const std::string text = plain_text(std::move(bytes));
  for (Lines lines(text, name); const auto line = lines.next();) {
    if (std::ranges::count(*line, '.') > most_dots_in_a_line) throw lines.refusal("keys are nested too deeply");
  }
  toml::table root;
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Refusal(fmt::format("{}:{}: {}", name, error.source().begin.line, error.description()));
  }
  Result<Value> record = record_from_json(type, json_from(root));
  if (const auto fault = record && check != nullptr ? check(*record) : std::nullopt) record = *fault;
  if (record) return *record;
  const std::string_view path = std::string_view(record.error()).substr(0, record.error().find(':'));
  throw Refusal(fmt::format("{}:{}: {}", name, line_of(root, path), record.error()));
}

bool sets_key(std::string bytes, std::string_view path) {
  try {
    return static_cast<bool>(toml::parse(plain_text(std::move(bytes))).at_path(path));
  } catch (const toml::parse_error& error) {
    throw Refusal(std::string(error.description()));
  }
}

}  // namespace myriad
