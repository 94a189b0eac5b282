// Amounts of the three resources: a price, or what a realm has in store.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "frontier/rules/constants.h"

namespace frontier {

enum class Resource : uint8_t { food, wood, gold };
inline constexpr std::array<Resource, 3> resources = {Resource::food, Resource::wood, Resource::gold};
inline constexpr std::array<std::string_view, 3> resource_names = {"food", "wood", "gold"};
inline constexpr int32_t most_goods = 1'000'000'000;

struct Goods {
  int32_t food = 0;
  int32_t wood = 0;
  int32_t gold = 0;

  int32_t operator[](Resource resource) const {
    return resource == Resource::food ? food : resource == Resource::wood ? wood : gold;
  }
  int64_t total() const { return int64_t{food} + wood + gold; }
  void add(Resource resource, int32_t amount) {
    int32_t& held = resource == Resource::food ? food : resource == Resource::wood ? wood : gold;
    held = std::clamp(held + amount, 0, most_goods);
  }
  void add(const Goods& other, int32_t percent = 100) {
    for (const Resource resource : resources)
      add(resource, static_cast<int32_t>(int64_t{other[resource]} * percent / 100));
  }
  std::optional<Resource> first_short_of(const Goods& price) const {
    for (const Resource resource : resources) {
      if ((*this)[resource] < price[resource]) return resource;
    }
    return std::nullopt;
  }

  static void describe(Describe<Goods>& goods) {
    goods.field("food", &Goods::food).range(0, most_goods);
    goods.field("wood", &Goods::wood).range(0, most_goods);
    goods.field("gold", &Goods::gold).range(0, most_goods);
  }
};

}  // namespace frontier
