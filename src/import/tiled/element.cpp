#include "import/tiled/element.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "import/map_limits.h"

namespace myriad::tiled {

const std::string* Element::find(std::string_view name) const {
  for (const auto& [key, value] : attributes) {
    if (key == name) return &value;
  }
  return nullptr;
}

std::string_view Element::text(std::string_view name) const {
  const std::string* value = find(name);
  return value == nullptr ? std::string_view() : *value;
}

const Element* Element::child(std::string_view child_tag) const {
  const auto found = std::ranges::find(children, child_tag, &Element::tag);
  return found == children.end() ? nullptr : &*found;
}

int64_t Element::whole(std::string_view name, int64_t least, int64_t most, std::optional<int64_t> fallback) const {
  const std::string* value = find(name);
  if (value == nullptr && fallback) return *fallback;
  if (value == nullptr) throw refusal(fmt::format("this {} has no {}", tag, name));
  // Some exporters write 32 as 32.0.
  const double number = number_in<double>(*value).value_or(NAN);
  if (number != std::floor(number) || number < static_cast<double>(least) || number > static_cast<double>(most)) {
    throw refusal(fmt::format("the {}'s {} is {}, expected a whole number from {} to the limit of {}", tag, name,
                              excerpt(*value), least, most));
  }
  return static_cast<int64_t>(number);
}

double Element::coordinate(std::string_view name, double fallback) const {
  const std::string* value = find(name);
  if (value == nullptr) return fallback;
  if (const auto number = coordinate_in(*value)) return *number;
  throw refusal(fmt::format("the {}'s {} is {}, expected a number within {} of zero", tag, name, excerpt(*value),
                            map_limits::coordinate));
}

Refusal Element::refusal(std::string_view cause) const { return Refusal(fmt::format("{}:{}: {}", *file, line, cause)); }

void Allowance::spend(int64_t amount, const Element& spender) {
  if (amount > most_ - spent_) throw spender.refusal(fmt::format("over the limit of {} {}", most_, what_));
  spent_ += amount;
}

std::optional<double> coordinate_in(std::string_view text) {
  const auto number = number_in<double>(text);
  return number && std::abs(*number) <= map_limits::coordinate ? number : std::nullopt;
}

Element parse_document(std::string_view text, const std::string& file, std::string_view expected_tag,
                       Allowance& values) {
  Element root;
  root.tag = expected_tag;
  root.file = std::make_shared<const std::string>(file);
  root.line = 1;
  const std::string_view content = trimmed(text);
  if (content.starts_with('<')) {
    root = parse_xml(text, std::move(root), values);
  } else if (content.starts_with('{') || content.starts_with('/')) {
    root = parse_json(text, std::move(root), values);
  } else {
    throw root.refusal(fmt::format("found {}, expected a Tiled {} in XML or JSON", excerpt(content), expected_tag));
  }
  if (root.tag != expected_tag) {
    throw root.refusal(fmt::format("this file holds a {}, expected a Tiled {}", excerpt(root.tag), expected_tag));
  }
  return root;
}

}  // namespace myriad::tiled
