// The persistent world and matches: where the first realms, the holy sites and the wild deposits are.
#include <algorithm>
#include <charconv>

#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/homes.h"
#include "frontier/rules/items/cave.h"
#include "frontier/rules/units/unit.h"
#include "frontier/scenarios/layout.h"

namespace frontier {
namespace {

constexpr Player computer_realms = 3;
constexpr size_t room_for_a_realm = 300;
constexpr int32_t home_radius = tiles(14);

// Picks places from the open ground that is connected to the centre, each some way from those before it.
class SitePicker {
 public:
  SitePicker(const Terrain& terrain, Point centre, int32_t radius) : terrain_(terrain), centre_(centre) {
    ground_ = SpawnArea(terrain, 1).take_spots(centre, static_cast<size_t>(square(tile_of(radius) + 16) * 7 / 2));
    std::erase_if(ground_, [](Point spot) { return ((tile_of(spot.x) | tile_of(spot.y)) & 1) != 0; });
  }

  void reserve(Point at, int32_t radius) { reserved_.emplace_back(at, radius); }

  // The roomiest that is about as near as any. With a `hemmed_in` width, a plot that wide must not be open.
  std::optional<Point> pick(Point offset, std::initializer_list<int32_t> widths, int32_t radius,
                            int32_t hemmed_in = 0) {
    const Point wanted = centre_ + offset;
    const auto apart = [&](Point spot) {
      return std::ranges::none_of(reserved_,
                                  [&](const auto& other) { return within(spot, other.first, other.second + radius); });
    };
    // Whole pairs are compared, so no two tie and any library gives the same order.
    std::vector<std::pair<int64_t, Point>> spots;
    spots.reserve(ground_.size());
    for (const Point spot : ground_) spots.emplace_back(distance_squared(spot, wanted), spot);
    for (const size_t count : {std::min(spots.size(), spots_that_are_near), spots.size()}) {
      const auto end = spots.begin() + static_cast<ptrdiff_t>(count);
      std::ranges::nth_element(spots, end);
      std::sort(spots.begin(), end);
      for (const int32_t width : widths) {
        const auto found = std::find_if(spots.begin(), end, [&](const auto& spot) {
          return apart(spot.second) && is_open(terrain_, Plot::near(spot.second, width)) &&
                 (hemmed_in == 0 || !is_open(terrain_, Plot::near(spot.second, hemmed_in)));
        });
        if (found == end) continue;
        reserve(found->second, radius);
        return found->second;
      }
      if (hemmed_in != 0) break;
    }
    return std::nullopt;
  }

 private:
  static constexpr size_t spots_that_are_near = 300;  // Of every second tile each way.

  const Terrain& terrain_;
  Point centre_;
  std::vector<Point> ground_;
  std::vector<std::pair<Point, int32_t>> reserved_;
};

struct NeutralSites {
  std::vector<std::pair<Deposit, Point>> deposits;
  std::vector<Point> holy_sites;
};

// One that names no kind gets each in turn.
Result<Deposit> marked_deposit(const Settings& settings, const Marker& marker, size_t nth) {
  const auto property = [&](std::string_view name) {
    const auto found = std::ranges::find_if(marker.properties, [&](const auto& entry) { return entry.first == name; });
    return found == marker.properties.end() ? std::nullopt : std::optional(found->second);
  };
  const auto fault = [&](const std::string& reason) {
    return Error{"--map: the resource at tile " + std::to_string(tile_of(marker.at.x)) + ", " +
                 std::to_string(tile_of(marker.at.y)) + " has " + reason};
  };
  const std::string kind = property("kind").value_or(marker.name);
  const auto* named = std::ranges::find_if(settings.deposits, [&](const DepositBalance& known) {
    return known.name == kind || resource_names[static_cast<size_t>(known.resource)] == kind;
  });
  const bool known = named != settings.deposits.end();
  if (!known && property("kind")) return fault("a kind that is not food, wood, gold or one of the balance's deposits");
  Deposit deposit =
      Deposit::fresh(settings, static_cast<uint8_t>(known ? static_cast<size_t>(named - settings.deposits.begin())
                                                          : nth % settings.deposits.size()));
  if (const auto amount = property("amount")) {
    const auto [end, error] = std::from_chars(amount->data(), amount->data() + amount->size(), deposit.amount);
    if (error != std::errc() || end != amount->data() + amount->size() || deposit.amount < 1 ||
        deposit.amount > most_in_deposit)
      return fault("an amount that is not a whole number from 1 to " + std::to_string(most_in_deposit));
  }
  return deposit;
}
Result<NeutralSites> marked_wilds(const Layout& layout) {
  NeutralSites wilds;
  if (!layout.options.map) return wilds;
  for (const Marker& marker : layout.options.map->markers) {
    if (marker.type == "holy_site" && wilds.holy_sites.size() < most_sites_held)
      wilds.holy_sites.push_back(Plot::near(marker.at, holy_site_width).centre);
    if (marker.type != "resource" || layout.settings.deposits.empty()) continue;
    const Result<Deposit> deposit = marked_deposit(layout.settings, marker, wilds.deposits.size());
    if (!deposit) return Error{deposit.error()};
    wilds.deposits.emplace_back(*deposit, Plot::near(marker.at, deposit_width).centre);
  }
  return wilds;
}

void add_holy_site(SitePicker& surveyor, NeutralSites& wilds, Point offset) {
  // Beside water, woods or cliffs if there are any near, since those decide its powers.
  auto spot = surveyor.pick(offset, {8}, tiles(4), 10);
  if (!spot) spot = surveyor.pick(offset, {6, 4}, tiles(4));
  if (spot) wilds.holy_sites.push_back(Plot::near(*spot, holy_site_width).centre);
}

// An odd number of holy sites, so that a majority is never a tie; and between each two homes, one deposit of each type.
void add_wilds(SitePicker& surveyor, const Settings& settings, NeutralSites& wilds, int32_t radius) {
  const auto gaps = static_cast<uint32_t>(std::max<size_t>(settings.homes.size(), 2));
  if (wilds.holy_sites.empty()) {
    add_holy_site(surveyor, wilds, {});
    for (uint32_t gap = 0; gap < gaps; ++gap)
      add_holy_site(surveyor, wilds, ring_point(2 * gap + 1, 2 * gaps, radius * 3 / 5));
    if (gaps % 2 == 1 && !wilds.holy_sites.empty()) wilds.holy_sites.erase(wilds.holy_sites.begin());
  }
  if (settings.marked_deposits) return;
  for (uint32_t nth = 0; nth < 2 * gaps; ++nth) {
    for (size_t type = 0; type < settings.deposits.size(); ++type) {
      const Point offset = ring_point(nth, 2 * gaps, nth % 2 == 0 ? radius / 2 : radius);
      if (const auto spot = surveyor.pick(offset, {4}, tiles(2)))
        wilds.deposits.emplace_back(Deposit::fresh(settings, static_cast<uint8_t>(type)),
                                    Plot::near(*spot, deposit_width).centre);
    }
  }
}

// What `--units` asks for, shared among the realms as a gift that takes no supply.
void raise_armies(const Layout& layout, Player realms) {
  SpawnArea camp(layout.terrain, max_size_in_armies(layout.settings));
  for (Player player = 1; player <= realms && layout.units > 0; ++player) {
    const Point home = layout.settings.homes[player - 1];
    // The ground nearest the hall is for the realm's own.
    camp.take_spots(home, room_for_a_realm);
    uint32_t nth = 0;
    for (const Point spot : camp.take_spots(home, (layout.units + realms - player) / realms)) {
      Unit unit = Unit::fresh(layout.settings, layout.settings.type_in_army(nth++), 0, spot);
      unit.unlisted = true;
      layout.genesis.spawn(unit, spot, player);
    }
  }
}

std::optional<Error> lay_out_realms(Layout& layout, Seats seats, Player realms, int32_t wanted_radius) {
  Settings& settings = layout.settings;
  Error cramped = {"--map: it has no room for " + std::to_string(realms) + " realms on connected open ground"};
  const auto centre = find_centre(layout, room_for_a_realm * realms + layout.units);
  if (!centre) return cramped;
  Result<NeutralSites> wilds = marked_wilds(layout);
  if (!wilds) return Error{wilds.error()};
  settings.centre = *centre;
  settings.marked_deposits = !wilds->deposits.empty();
  const int32_t radius =
      std::min(wanted_radius, tiles(std::min(layout.terrain.width(), layout.terrain.height())) * 2 / 5);
  settings.arena_radius = radius;

  SitePicker surveyor(layout.terrain, *centre, radius);
  for (const Point site : wilds->holy_sites) surveyor.reserve(site, tiles(3));
  for (const auto& deposit : wilds->deposits) surveyor.reserve(deposit.second, 0);
  for (Player player = 1; player <= realms; ++player) {
    const bool marked = player <= settings.starts.size();
    const auto home =
        marked ? settings.starts[player - 1]
               : surveyor.pick(ring_point(player - 1, realms, radius), {17, 11, 6}, std::min(home_radius, radius / 2));
    if (!home) return cramped;
    if (marked) surveyor.reserve(*home, home_radius);
    settings.homes.push_back(*home);
  }
  if (settings.victory == Victory::mission) {
    add_holy_site(surveyor, *wilds, {});
  } else {
    add_wilds(surveyor, settings, *wilds, radius);
  }
  settings.holy_sites = wilds->holy_sites;

  layout.genesis.begin(layout.terrain, settings, seats);
  raise_armies(layout, seats.scripted);
  for (const Point site : wilds->holy_sites) layout.genesis.spawn(HolySite{}, site, 0);
  for (const auto& [deposit, at] : wilds->deposits) layout.genesis.spawn(deposit, at, 0);
  // In the persistent world, each realm brings its own.
  const bool has_caves = settings.scenario == Scenario::match && settings.victory != Victory::mission;
  for (Player player = 0; has_caves && player < realms; ++player) {
    const auto mouth = surveyor.pick(ring_point(4 * player + 1, 4 * realms, radius * 3 / 4), {4}, tiles(2));
    if (mouth) layout.genesis.spawn(Cave{}, *mouth, 0);
  }
  for (Player player = 1; player <= realms; ++player)
    layout.genesis.post(service_id<Ledger>(player), Settle{.as_camp = player > seats.scripted});
  return std::nullopt;
}

}  // namespace

std::optional<Error> lay_out_frontier(Layout layout) {
  const bool small = std::min(layout.terrain.width(), layout.terrain.height()) < 128;
  const Player computers = small ? 0 : computer_realms;
  return lay_out_realms(layout, {computers, 0}, computers, tiles(100));
}

std::optional<Error> lay_out_match(Layout layout) {
  const MatchTerms terms = layout.options.match.value_or(MatchTerms{.seats = {{}, {}}});
  Settings& settings = layout.settings;
  const auto victory =
      terms.victory.empty() ? 0 : std::ranges::find(victory_names, terms.victory) - victory_names.begin();
  if (victory == std::ssize(victory_names))
    return Error{"a match is won by conquest or by holy_sites, or is the mission"};
  settings.victory = static_cast<Victory>(victory);
  const auto seats = static_cast<Player>(terms.seats.size());
  if (settings.victory == Victory::mission) {
    if (seats != 1) return Error{"the mission has one seat"};
    settings.teams = {1, 2};
    return lay_out_realms(layout, {1, 1}, 2, tiles(20));
  }
  // Teams are renumbered by their first member, which gives each lone player one too.
  for (const MatchSeat& seat : terms.seats) {
    const auto first = seat.team == 0 ? &seat : &*std::ranges::find(terms.seats, seat.team, &MatchSeat::team);
    settings.teams.push_back(static_cast<uint8_t>(first - terms.seats.data() + 1));
    const auto level =
        seat.difficulty.empty() ? 0 : std::ranges::find(difficulty_names, seat.difficulty) - difficulty_names.begin();
    if (level == std::ssize(difficulty_names)) return Error{"a computer plays at easy, normal or hard"};
    settings.difficulties.push_back(static_cast<Difficulty>(level));
  }
  return lay_out_realms(layout, {seats, seats}, seats, tiles(28 + 7 * static_cast<int32_t>(seats)));
}

}  // namespace frontier
