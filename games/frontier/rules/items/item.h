// Something that a hero can carry. It is an entity, so it is in exactly one place: on the ground, on a hero or in a
// bag.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "frontier/rules/settings.h"

namespace frontier {

// Those that can be worn come first.
enum class ItemType : uint8_t { sword, mail, gem, pouch, satchel };
inline constexpr std::array<std::string_view, 5> item_names = {"sword", "mail", "gem", "pouch", "satchel"};

constexpr bool can_be_worn(ItemType type) { return type <= ItemType::mail; }
constexpr uint8_t gear_bit(ItemType type) { return static_cast<uint8_t>(1U << static_cast<uint32_t>(type)); }
std::optional<ItemType> item_named(std::string_view name);

// To an item, while this hero holds it.
struct Wear {
  Id hero = Id::none;
  bool on = false;

  static void describe(Describe<Wear>& wear);
};

// From an item to its hero.
struct Worn {
  ItemType type = ItemType::sword;
  bool on = false;

  void validate(Validator& check) const;
  static void describe(Describe<Worn>& worn);
};

// It stands until the item moves, or leaves the hero who made it.
struct Terms {
  Id from = Id::none;
  Id to = Id::none;
  Bounded<ItemType, 1> price;  // A gift has none.

  static void describe(Describe<Terms>& terms);
};

// To the player whose hero has been offered something.
struct Offered {
  Id item = Id::none;
  std::string kind;
  std::string price;
  Id from = Id::none;
  Id to = Id::none;

  static void describe(Describe<Offered>& offered);
};

struct Item {
  Terms offer;
  ItemType type = ItemType::gem;
  bool worn = false;
  bool buried = false;      // It lies where its cave put it, and goes when the cave closes.
  bool perishable = false;  // It goes if it is left lying for long.
  Tick perishes_at = 0;     // Zero unless its timer is set.

  void step(Turn& turn);
  void removed(Turn& turn) const;
  static bool wakes(View& /*view*/) { return false; }
  Stowage stowage(const Settings& settings) const;
  Look look(const Settings& settings) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<Item>& item);
};

}  // namespace frontier
