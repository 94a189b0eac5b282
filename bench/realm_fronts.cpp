#include "realm_fronts.h"

#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/homes.h"
#include "frontier/rules/items/item.h"
#include "frontier/rules/units/unit.h"
#include "sim/game/command_checks.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr size_t fighters_a_front = 20;
constexpr size_t heroes_a_player = 2;
constexpr Tick ticks_between_musters = 600;
constexpr int32_t tiles_between_fronts = 96;
constexpr int32_t tiles_from_camp_to_front = 12;

}  // namespace

Fronts::Fronts(const Survey& survey, std::span<const Player> players) {
  const Terrain& terrain = survey.world().terrain();
  const Point centre = survey.settings<frontier::Settings>().centre;
  // The homes cover less than a quarter as many cells of this wider spiral.
  auto cell = static_cast<uint32_t>(players.size() / 2 + 25);
  const auto next_clearing = [&] {
    for (;;) {
      const Point near = centre + frontier::spiral(cell++) * tiles(tiles_between_fronts);
      if (const auto clearing = frontier::find_clearing(terrain, near, 6, 24)) return *clearing;
    }
  };
  for (size_t nth = 0; nth < frontier::most_fronts; ++nth) {
    for (size_t pair = 0; pair < players.size() / 2; ++pair) {
      const Point front = next_clearing();
      const std::vector<Point> ground =
          frontier::SpawnArea(terrain, 1)
              .take_spots(front, size_t{3} * tiles_from_camp_to_front * tiles_from_camp_to_front);
      const auto [west, east] = std::ranges::minmax(ground, {}, &Point::x);
      for (const size_t side : {size_t{0}, size_t{1}}) {
        posts_.push_back({players[(2 * pair + side + nth) % players.size()], front, side == 0 ? west : east,
                          nth < heroes_a_player, cell});
      }
    }
  }
}

Bounded<Point, frontier::most_fronts> Fronts::of(Player player) const {
  Bounded<Point, frontier::most_fronts> fronts;
  for (const Post& post : posts_) {
    if (post.player == player) fronts.push_back(post.front);
  }
  return fronts;
}

std::vector<Input> Fronts::reinforce(const Survey& survey) {
  std::vector<Input> inputs;
  for (const auto& [player, command] : std::exchange(pickups_, {})) {
    if (const auto checked = check_command(survey, player, command))
      inputs.insert(inputs.end(), checked->begin(), checked->end());
  }
  for (const Post& post : posts_) {
    if ((survey.world().tick() + hash_of(post.site, 1)) % ticks_between_musters == 0) muster(survey, post, inputs);
  }
  return inputs;
}

void Fronts::muster(const Survey& survey, const Post& post, std::vector<Input>& inputs) {
  const auto& settings = survey.settings<frontier::Settings>();
  size_t missing = fighters_a_front;
  bool needs_hero = post.has_hero;
  for (const Found found : survey.in_circle(post.front, tiles(40))) {
    const auto* unit = found.as<frontier::Unit>();
    if (unit == nullptr || unit->owner != post.player) continue;
    missing -= missing > 0 ? 1 : 0;
    needs_hero = needs_hero && settings.types[unit->state.type].role != frontier::Role::hero;
  }
  const auto grant = [&](std::string_view kind, Point at, Player owner) {
    const Id id = derive_id(Id{1}, survey.world().tick(), static_cast<uint32_t>(inputs.size()));
    const Value made = survey.world().game().make(survey.world().charter().settings, kind, at);
    inputs.push_back(input_for(id, {.body = made, .at = at, .owner = owner}));
    return id;
  };
  for (uint32_t nth = 0;
       const Point spot : frontier::SpawnArea(survey.world().terrain(), 1).take_spots(post.camp, missing))
    grant(settings.types[settings.type_in_army(1 + nth++ % 9)].name, spot, post.player);
  if (!needs_hero) return;
  const Id hero = grant("warden", post.camp, post.player);
  for (const bool second : {false, true}) {
    const Id item = grant(second ? "mail" : "sword", post.camp, 0);
    pickups_.emplace_back(post.player, Value::of(frontier::Take{{{hero}, second}, item}));
  }
}

}  // namespace myriad::bench
