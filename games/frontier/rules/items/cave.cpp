#include "frontier/rules/items/cave.h"

#include "frontier/rules/economy/plot.h"
#include "frontier/rules/items/item.h"
#include "frontier/rules/units/unit.h"

namespace frontier {
namespace {

constexpr int32_t cave_tile_millimetres = 1500;
constexpr int32_t chamber_radius = 4;

// In tiles, from the entrance in the south to the hoard in the north. One mouth always has the same cave.
std::array<Point, 5> chambers_of(Id mouth) {
  Random random(raw(mouth));
  constexpr int32_t margin = chamber_radius + 2;
  std::array<Point, 5> chambers;
  for (int32_t nth = 0; Point & chamber : chambers) {
    const int32_t half = cave_tiles / 2;
    chamber = {nth % 2 == 0 ? random.between(margin, half - 2) : random.between(half + 2, cave_tiles - margin - 1),
               cave_tiles - margin - 1 - nth * (cave_tiles - 2 * margin - 1) / 4};
    ++nth;
  }
  return chambers;
}

OpenMap dig_cave(Id mouth) {
  OpenMap plan = {cave_tiles, cave_tiles, cave_tile_millimetres,
                  std::vector(size_t{cave_tiles} * cave_tiles, Tile(Ground::rock, 8).bits)};
  const auto hollow = [&](Point centre, int32_t radius) {
    for (int32_t y = centre.y - radius; y <= centre.y + radius; ++y) {
      for (int32_t x = centre.x - radius; x <= centre.x + radius; ++x) {
        if (distance_squared({x, y}, centre) <= square(radius) + radius)
          plan.tiles[static_cast<size_t>(y) * cave_tiles + static_cast<size_t>(x)] = Tile(Ground::dirt, 4).bits;
      }
    }
  };
  Random random(raw(mouth), 1);
  const auto chambers = chambers_of(mouth);
  Point digger = chambers.front();
  for (const Point chamber : chambers) {
    while (digger != chamber) {
      const Point gap = chamber - digger;
      const auto across = static_cast<uint32_t>(std::abs(gap.x));
      const bool sideways = random.chance(across, across + static_cast<uint32_t>(std::abs(gap.y)));
      digger += sideways ? Point{gap.x > 0 ? 1 : -1, 0} : Point{0, gap.y > 0 ? 1 : -1};
      hollow(digger, 1);
    }
    hollow(chamber, chamber_radius);
  }
  return plan;
}

void furnish(Turn& turn, Cave& mouth, const Chart& chart) {
  const auto chambers = chambers_of(turn.self().id);
  const Point entrance = chart.origin + tile_centre(chambers.front().x, chambers.front().y);
  mouth.open = true;
  mouth.leads_to = entrance;
  turn.spawn_far(Cave{.leads_to = turn.self().at, .open = true, .is_exit = true}, entrance + Point{0, tiles(3)}, 0);
  if (turn.tick() < mouth.hoard_at) return;

  const auto& settings = turn.settings<Settings>();
  mouth.hoard_at = turn.tick() + static_cast<Tick>(settings.realm.regrow_ticks);
  const Point hoard = chart.origin + tile_centre(chambers.back().x, chambers.back().y);
  Random random = turn.random(0);
  const ItemType gear = random.chance(1, 2) ? ItemType::sword : ItemType::mail;
  const ItemType bag = random.chance(1, 2) ? ItemType::pouch : ItemType::satchel;
  for (int32_t x = -1; const ItemType type : {gear, ItemType::gem, bag})
    turn.spawn_far(Item{.type = type, .buried = true}, hoard + Point{tiles(x++), -tiles(2)}, 0);
  const auto fighter = std::ranges::find(settings.types, Role::infantry, &UnitType::role);
  for (int32_t nth = 0; nth < settings.realm.cave_guards && fighter != settings.types.end(); ++nth) {
    const Point post = hoard + Point{tiles(2 * nth - 1), 0};
    Unit guard = Unit::fresh(settings, static_cast<uint8_t>(fighter - settings.types.begin()), 0, post);
    guard.unlisted = true;
    turn.spawn_far(guard, post, 0);
  }
}

}  // namespace

void Cave::step(Turn& turn) {
  for (const Mail& mail : turn.inbox()) {
    if (const auto* knock = mail.as<Knock>()) {
      turn.because(mail);
      knocked |= !knock->again;
      if (open && (knock->again || is_exit)) turn.transfer({Passage::onto(mail.sender, Id::none, leads_to)});
      if (!open && !opening) opening = turn.open_map(dig_cave(turn.self().id));
    } else if (const auto* opened = mail.as<MapOpened>()) {
      opening = false;
      furnish(turn, *this, *opened);
    } else if (mail.as<MapClosed>() != nullptr) {
      open = false;
    } else if (const auto* barred = mail.as<Barred>()) {
      opening &= barred->reason != Barred::Reason::no_map;
    } else if (mail.as<Resume>() != nullptr) {
      watching = false;
      if (!std::exchange(knocked, false)) turn.close_map({.unless_visited = true});
    } else if (mail.as<Moved>() != nullptr && is_exit) {
      turn.die();
    }
  }
  if (open && !is_exit && !watching) watching = turn.remind(ticks_between_cave_checks, Resume{});
  turn.sleep();
}

Look Cave::look(const Settings& /*settings*/) const {
  return {.kind = is_exit ? "cave_exit" : "cave", .radius = tiles(cave_width) / 2};
}

void Cave::arrived(Arrival& arrival) {
  require_ground(arrival);
  if (is_exit && arrival.is_root()) arrival.refuse("a cave's exit can come only with its cave");
  hoard_at = arrival.tick_for(hoard_at);
}

void Cave::describe(Describe<Cave>& cave) {
  cave.name("cave");
  cave.field("hoard_at", &Cave::hoard_at);
  cave.field("leads_to", &Cave::leads_to);
  cave.field("open", &Cave::open);
  cave.field("opening", &Cave::opening);
  cave.field("watching", &Cave::watching);
  cave.field("is_exit", &Cave::is_exit);
  cave.field("knocked", &Cave::knocked);
}

}  // namespace frontier
