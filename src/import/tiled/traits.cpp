#include "import/tiled/traits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace myriad::tiled {
namespace {

bool one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<Ground> ground_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Ground>, 10> grounds{{{"grass", Ground::grass},
                                                                         {"meadow", Ground::meadow},
                                                                         {"sand", Ground::sand},
                                                                         {"dirt", Ground::dirt},
                                                                         {"ford", Ground::ford},
                                                                         {"water", Ground::water},
                                                                         {"forest", Ground::forest},
                                                                         {"cliff", Ground::cliff},
                                                                         {"rock", Ground::rock},
                                                                         {"nothing", Ground::nothing}}};
  for (const auto& [known, ground] : grounds) {
    if (known == name) return ground;
  }
  return std::nullopt;
}

std::optional<bool> truth_in(std::string_view word) {
  if (one_of(word, {"true", "1", "yes"})) return true;
  if (one_of(word, {"false", "0", "no"})) return false;
  return std::nullopt;
}

std::string stem_of(std::string_view name) {
  std::string stem = lower_case(trimmed(name));
  stem.erase(stem.find_last_not_of("0123456789 _-") + 1);
  if (stem.ends_with('s')) stem.pop_back();
  return stem;
}

bool means_blocking(std::string_view name) {
  return one_of(stem_of(name), {"collision", "blocked", "wall", "obstacle"});
}

void heed(const Element& property, Traits& traits) {
  const std::string name = lower_case(trimmed(property.text("name")));
  const std::string value = lower_case(trimmed(property.text("value")));
  const std::optional<bool> truth = truth_in(value);
  const auto unexpected = [&](std::string_view expected) {
    return property.refusal(fmt::format("the property {} is {}, expected {}", name, excerpt(value), expected));
  };
  if (name == "blocks" || name == "bridge") {
    if (!truth) throw unexpected("true or false");
    (name == "blocks" ? traits.surface.blocks : traits.surface.bridge) = truth;
  } else if (name == "ground" && !truth && !value.empty()) {
    traits.surface.ground = ground_named(value);
    if (!traits.surface.ground)
      throw unexpected("grass, meadow, sand, dirt, ford, water, forest, cliff, rock or nothing");
  } else if (name == "marker") {
    traits.marker = value;
  } else if (truth && one_of(name, {"blocked", "collides", "collision", "solid"})) {
    // Other engines' words, which may hold anything in maps made for them.
    traits.surface.blocks = truth;
  } else if (truth && one_of(name, {"walkable", "passable"})) {
    traits.surface.blocks = !*truth;
  }
}

}  // namespace

Traits Traits::over(Traits weaker) const {
  weaker.surface = surface.over(weaker.surface);
  if (!marker.empty()) weaker.marker = marker;
  for (const auto& [name, value] : properties) weaker.properties[name] = value;
  return weaker;
}

int64_t Traits::bytes() const {
  constexpr int64_t overhead = 100;
  int64_t total = std::ssize(marker);
  for (const auto& [name, value] : properties) total += std::ssize(name) + std::ssize(value) + overhead;
  return total;
}

Traits traits_of(const Element& element) {
  Traits traits;
  // Tiled has called it both; on anything else "type" names the kind of element.
  const bool typed = element.text("class").empty() && (element.tag == "object" || element.tag == "tile");
  const std::string kind = lower_case(trimmed(element.text(typed ? "type" : "class")));
  traits.surface.ground = ground_named(kind);
  if (means_blocking(kind)) {
    traits.surface.blocks = true;
  } else if (!traits.surface.ground) {
    traits.marker = kind;
  }
  for (const Element& property : element.children) {
    if (property.tag != "property" || property.text("type") == "class") continue;
    heed(property, traits);
    traits.properties[std::string(property.text("name"))] = property.text("value");
  }
  return traits;
}

Traits layer_traits(const Element& layer) {
  Traits named;
  if (means_blocking(layer.text("name"))) named.surface.blocks = true;
  named.marker = marker_named(layer.text("name"));
  Traits traits = traits_of(layer).over(named);
  traits.properties.clear();
  return traits;
}

std::string marker_named(std::string_view name) {
  const std::string stem = stem_of(name);
  return is_start_or_resource(stem) ? stem : "";
}

}  // namespace myriad::tiled
