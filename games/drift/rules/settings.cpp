// From names to numbers, with what the keys' own bounds cannot check.
#include "drift/rules/settings.h"

namespace drift {
namespace {

constexpr int64_t site_influence_km = 2000;
constexpr uint64_t one_degree = UINT64_MAX / 360;

std::string path_of(std::string_view table, size_t index, std::string_view key) {
  return std::string(table) + "[" + std::to_string(index) + "]." + std::string(key);
}

// Keeps the first fault, so that each step can carry on as if there were none.
class Resolver {
 public:
  explicit Resolver(const Balance& balance) : balance_(balance) {}

  Result<Settings> run() {
    settings_.goods = balance_.goods;
    settings_.hulls = balance_.hulls;
    settings_.rules = balance_.rules;
    settings_.first_credits = balance_.start.credits;
    require_names("goods", balance_.goods);
    require_names("hulls", balance_.hulls);
    require_names("celestials", balance_.celestials);
    require_names("sites", balance_.sites);
    for (size_t index = 0; index < balance_.celestials.size(); ++index) add_globe(index);
    for (size_t index = 0; index < balance_.sites.size(); ++index) add_site(index);
    for (size_t index = 0; index < balance_.factions.size(); ++index) add_faction(index);
    add_start();
    if (fault_) return *fault_;
    for (Site& site : settings_.sites) site.depot = depot_for(site);
    return settings_;
  }

 private:
  void fail(const std::string& path, const std::string& reason) {
    if (!fault_) fault_ = Error{path + ": " + reason};
  }

  template <class Entry>
  void require_names(std::string_view table, const std::vector<Entry>& entries) {
    if (entries.empty()) fail(std::string(table), "at least one is needed");
    for (size_t index = 0; index < entries.size(); ++index) {
      if (number_named(entries, entries[index].name) != index)
        fail(path_of(table, index, "name"), "\"" + entries[index].name + "\" is used twice");
    }
  }

  template <class Entry>
  uint8_t resolve(const std::string& path, const std::vector<Entry>& entries, const std::string& name) {
    if (const auto number = number_named(entries, name)) return *number;
    std::string known;
    for (const Entry& entry : entries) known += (known.empty() ? "" : ", ") + entry.name;
    fail(path, "found \"" + name + "\", expected one of " + known);
    return 0;
  }

  void add_orbiter(std::string_view table, size_t index, const Balance::Orbiter& orbiter, Celestial celestial) {
    celestial.name = orbiter.name;
    celestial.orbit_metres = orbiter.orbit_km * 1000;
    celestial.phase = one_degree * static_cast<uint64_t>(orbiter.phase_degrees);
    celestial.tilt = one_degree * static_cast<uint64_t>(orbiter.tilt_degrees);
    if (!orbiter.parent.empty())
      celestial.parent = resolve(path_of(table, index, "parent"), settings_.celestials, orbiter.parent);
    if (celestial.parent < settings_.celestials.size()) {
      const Celestial& parent = settings_.celestials[celestial.parent];
      const int64_t least = parent.radius_metres + celestial.influence_metres;
      const int64_t most = parent.influence_metres - celestial.influence_metres;
      if (celestial.orbit_metres < least || celestial.orbit_metres > most) {
        fail(path_of(table, index, "orbit_km"),
             "found " + std::to_string(orbiter.orbit_km) + ", but clear of " + parent.name +
                 " and within its influence is " + std::to_string(least / 1000) + " to " + std::to_string(most / 1000));
      } else if (Int128{parent.gravity} * 1'000'000'000 >
                 Int128{celestial.orbit_metres} * fastest_orbit * fastest_orbit) {
        fail(path_of(table, index, "orbit_km"),
             "it would orbit faster than " + std::to_string(fastest_orbit / 1000) + " km/s");
      } else {
        celestial.turn_per_tick = turn_per_tick(parent.gravity, celestial.orbit_metres, ticks_per_second);
      }
    }
    settings_.celestials.push_back(std::move(celestial));
  }

  void add_globe(size_t index) {
    const Balance::Globe& globe = balance_.celestials[index];
    add_orbiter("celestials", index, globe,
                {.kind = globe.kind,
                 .radius_metres = globe.radius_km * 1000,
                 .gravity = globe.gravity,
                 .influence_metres = globe.influence_km * 1000});
  }

  void add_site(size_t index) {
    const Balance::Place& place = balance_.sites[index];
    const auto good = [&](std::string_view key, const std::string& name) {
      return name.empty() ? uint8_t{most_goods} : resolve(path_of("sites", index, key), balance_.goods, name);
    };
    settings_.sites.push_back(
        {.name = place.name,
         .celestial = static_cast<uint8_t>(settings_.celestials.size()),
         .station = place.station,
         .makes = good("makes", place.makes),
         .needs = good("needs", place.needs),
         .rocks = place.rocks,
         .ore = place.rocks == 0 ? uint8_t{0} : resolve(path_of("sites", index, "ore"), balance_.goods, place.ore)});
    add_orbiter("sites", index, place, {.kind = "site", .influence_metres = site_influence_km * 1000});
  }

  void add_faction(size_t index) {
    const Balance::Power& power = balance_.factions[index];
    settings_.factions.push_back({power.name, power.pirate, power.dues});
    size_t ships = 0;
    for (size_t nth = 0; nth < power.wings.size(); ++nth) {
      const Balance::Wing& wing = power.wings[nth];
      const auto path = [&](std::string_view key) { return path_of("factions", index, path_of("wings", nth, key)); };
      resolve(path("hull"), balance_.hulls, wing.hull);
      resolve(path("site"), balance_.sites, wing.site);
      if (wing.duty != Duty::mine && wing.duty != Duty::patrol && wing.duty != Duty::defend)
        fail(path("duty"), "expected mine, patrol or defend");
      ships += static_cast<size_t>(wing.count);
      if (ships > most_ships) fail(path("count"), "a faction may have " + std::to_string(most_ships) + " ships");
    }
  }

  void add_start() {
    settings_.home = resolve("start.site", balance_.sites, balance_.start.site);
    if (!fault_ && !settings_.sites[settings_.home].station)
      fail("start.site", balance_.start.site + " has no station");
    if (balance_.start.ships.empty()) fail("start.ships", "at least one is needed");
    for (const std::string& name : balance_.start.ships)
      settings_.first_ships.push_back(resolve("start.ships", balance_.hulls, name));
  }

  uint8_t depot_for(const Site& site) const {
    const auto away = [&](const Site& other) {
      return other.station ? distance(celestial_at(settings_.celestials, site.celestial, 0),
                                      celestial_at(settings_.celestials, other.celestial, 0))
                           : INT64_MAX;
    };
    return static_cast<uint8_t>(std::ranges::min_element(settings_.sites, {}, away) - settings_.sites.begin());
  }

  // In metres a second. A moon's and its planet's together stay under what a solid body may reach.
  static constexpr int64_t fastest_orbit = 38'000;

  const Balance& balance_;
  Settings settings_;
  std::optional<Error> fault_;
};

}  // namespace

Result<Settings> settings_from(const Balance& balance) { return Resolver(balance).run(); }

Result<Settings> rebalanced(const Settings& current, const Balance& balance) {
  Result<Settings> next = settings_from(balance);
  if (!next) return next;
  const auto same_orbit = [](const Celestial& a, const Celestial& b) {
    return same_value(type_of<Celestial>(), &a, &b);
  };
  const auto keeps = [](const auto& before, const auto& after) {
    const auto name = [](const auto& entry) { return std::string_view(entry.name); };
    return after.size() >= before.size() &&
           std::ranges::equal(before, std::span(after).first(before.size()), {}, name, name);
  };
  if (!std::ranges::equal(current.celestials, next->celestials, same_orbit) ||
      !std::ranges::equal(current.sites, next->sites, {}, &Site::station, &Site::station))
    return Error{"sites: a running world's celestials, sites and stations cannot change"};
  if (!keeps(current.hulls, next->hulls))
    return Error{"hulls: a running world's must stay, in their order; add new ones after them"};
  if (!keeps(current.goods, next->goods))
    return Error{"goods: a running world's must stay, in their order; add new ones after them"};
  if (current.free_for_all) next->factions.clear();
  if (current.factions.size() != next->factions.size())
    return Error{"factions: a running world's cannot be added or removed"};
  next->free_for_all = current.free_for_all;
  return next;
}

}  // namespace drift
