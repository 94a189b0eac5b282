#include "frontier/ai/founder.h"

#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/homes.h"
#include "frontier/rules/units/unit.h"

namespace frontier {
namespace {

constexpr int32_t longest_road = tiles(280);
constexpr size_t most_road_pieces = 256;
constexpr int32_t elbow_room_for_settlements = 10;

Tick ticks_between_foundings(const Settings& settings) {
  return Tick{3} * static_cast<Tick>(settings.realm.regrow_ticks);
}

class Founding {
 public:
  Founding(ServiceTurn& turn, Founder& founder, const FoundSettlement& design)
      : turn_(turn),
        settings_(turn.settings<Settings>()),
        founder_(founder),
        design_(design),
        site_(founder.sites[design.site]) {}

  void run() {
    const bool first = site_.founded_at == 0;
    if (!first && turn_.tick() < site_.founded_at + ticks_between_foundings(settings_)) return;
    // Whoever outlived the last one goes, so that guards never pile up.
    if (!site_.guards.empty()) turn_.send_far(std::exchange(site_.guards, {}), Removal{});
    const Settlement sort = settlement_at(design_.site);
    if (sort == Settlement::town && first) lay_road();
    site_.founded_at = turn_.tick();
    site_.heart = design_.heart;
    if (sort == Settlement::town) {
      raise_town(first);
    } else {
      raise_hideout(sort == Settlement::lair);
    }
  }

 private:
  void raise_town(bool first) {
    build(number_named(settings_.buildings, settings_.realm.hall), design_.heart);
    const auto* tower = std::ranges::find_if(settings_.buildings, [](const auto& type) { return type.damage > 0; });
    const auto* house =
        std::ranges::find_if(settings_.buildings, [](const auto& type) { return type.supply > 0 && !type.depot; });
    for (size_t nth = 0; nth < design_.plots.size(); ++nth) {
      const auto* type = nth == 0 ? tower : house;
      if (first && nth + std::min<size_t>(settings_.deposits.size(), 3) >= design_.plots.size()) {
        turn_.spawn(Deposit::fresh(settings_, static_cast<uint8_t>(design_.plots.size() - 1 - nth)), design_.plots[nth],
                    0);
      } else if (type != settings_.buildings.end() && nth < 5) {
        build(static_cast<uint8_t>(type - settings_.buildings.begin()), design_.plots[nth]);
      }
    }
    post_guards({Role::infantry, Role::infantry, Role::infantry, Role::ranged, Role::ranged});
    leave_loot(ItemType::gem);
  }

  void raise_hideout(bool is_lair) {
    const std::optional<uint8_t> camp = number_named(settings_.buildings, settings_.realm.camp);
    build(camp, design_.heart);
    if (is_lair) {
      post_guards({Role::hero, Role::cavalry, Role::cavalry, Role::ranged});
      leave_loot(turn_.random(design_.site).chance(1, 2) ? ItemType::sword : ItemType::mail);
    } else {
      if (!design_.plots.empty()) build(camp, design_.plots.front());
      post_guards({Role::infantry, Role::infantry, Role::ranged});
    }
    leave_loot(ItemType::gem);
  }

  void build(std::optional<uint8_t> type, Point at) {
    if (type)
      turn_.spawn(Building::fresh(settings_, *type, true), Plot::near(at, settings_.buildings[*type].width).centre,
                  turn_.player());
  }

  void post_guards(std::initializer_list<Role> roles) {
    for (const Role role : roles) {
      const auto* type = std::ranges::find(settings_.types, role, &UnitType::role);
      if (type == settings_.types.end()) continue;
      const Point spot = design_.gate + ring_point(static_cast<uint32_t>(site_.guards.size()), 5, tiles(1) / 2);
      Unit guard = Unit::fresh(settings_, static_cast<uint8_t>(type - settings_.types.begin()), 0, spot);
      guard.unlisted = true;
      site_.guards.push_back(turn_.spawn(guard, spot, turn_.player()));
    }
  }

  // In the lane beside the building at the heart.
  void leave_loot(ItemType type) {
    turn_.spawn(Item{.type = type, .perishable = true}, design_.heart + Point{tiles(loot_left_++), tiles(5) / 2}, 0);
  }

  // To the nearest town, or from the first to the world's centre.
  void lay_road() {
    std::optional<Point> other;
    for (size_t number = 0; number < founder_.sites.size(); ++number) {
      const Founder::Site& town = founder_.sites[number];
      if (town.founded_at != 0 && settlement_at(static_cast<uint16_t>(number)) == Settlement::town &&
          (!other || distance_squared(town.heart, design_.heart) < distance_squared(*other, design_.heart)))
        other = town.heart;
    }
    const Point end = other.value_or(settings_.centre);
    if (!within(end, design_.heart, longest_road)) return;
    const Route route = turn_.navigator().find({.from = design_.gate, .to = end});
    constexpr GroundSet paveable = set_of(Ground::grass) | set_of(Ground::meadow) | set_of(Ground::sand);
    size_t pieces = 0;
    for (Point at = route.points.front(); const Point corner : route.points) {
      for (; at != corner && pieces++ < most_road_pieces; at += at_most(corner - at, tiles(2))) {
        const TileRect area = {std::max(tile_of(at.x) - 1, 0), std::max(tile_of(at.y) - 1, 0), 3, 3};
        turn_.send_far({}, GroundEdit{area, false, paveable, static_cast<uint8_t>(Ground::dirt)});
      }
    }
  }

  ServiceTurn& turn_;
  const Settings& settings_;
  Founder& founder_;
  const FoundSettlement& design_;
  Founder::Site& site_;
  int32_t loot_left_ = 0;
};

}  // namespace

Point site_centre(const Settings& settings, uint16_t site) {
  return settings.centre + spiral(site + 1U) * tiles(2 * tiles_between_homes) +
         Point{tiles(tiles_between_homes / 2), 0};
}

size_t sites_in(const World& world) {
  constexpr size_t sites_in_an_empty_world = 12;
  constexpr size_t realms_a_site = 4;
  return std::min<size_t>(sites_in_an_empty_world + world.records().size() / realms_a_site, most_settlements);
}

std::string validate_founding(const Survey& survey, uint16_t site) {
  if (site >= sites_in(survey.world())) return "that site is not open yet";
  const auto& settings = survey.settings<Settings>();
  const Point centre = site_centre(settings, site);
  const auto* founder = survey.service<Founder>(world_builder);
  const auto* ledger = survey.service<Ledger>(world_builder);
  if (!survey.world().terrain().contains(centre) || centre.y >= tiles(survey.world().terrain().height()))
    return "that site is off the map";
  if (founder == nullptr || site >= founder->sites.size() || founder->sites[site].founded_at == 0)
    return is_built_near(survey.world().terrain(), centre, elbow_room_for_settlements) ? "someone has built there" : "";
  if (survey.world().tick() < founder->sites[site].founded_at + ticks_between_foundings(settings))
    return "that site was settled lately";
  const auto stands_there = [&](const Holding& held) { return within(held.at, centre, 3 * settlement_radius); };
  if (ledger != nullptr && std::ranges::any_of(ledger->holdings, stands_there)) return "that settlement still stands";
  return std::ranges::any_of(survey.in_circle(centre, 2 * settlement_radius), &Found::as<Building>)
             ? "someone has built there"
             : "";
}

void FoundSettlement::check(Referee& referee) const {
  const Survey& survey = referee.survey();
  if (referee.player() != world_builder) return referee.refuse("only the world's builder founds settlements");
  if (std::string objection = validate_founding(survey, site); !objection.empty())
    return referee.refuse(std::move(objection));
  const auto is_near = [&](Point at, Point to) {
    return referee.on_map("a point", at) && within(at, to, settlement_radius);
  };
  if (!is_near(heart, site_centre(survey.settings<Settings>(), site)) || !is_near(gate, heart) ||
      !std::ranges::all_of(plots, [&](Point plot) { return is_near(plot, heart); }))
    return referee.refuse("the design strays from its site");
  std::vector<Plot> taken = {Plot::near(heart, 5), Plot::near(gate, 1)};
  for (const Point plot : plots) taken.push_back(Plot::near(plot, 3));
  for (auto one = taken.begin(); one != taken.end(); ++one) {
    if (!is_open(survey.world().terrain(), one->grown(1)) ||
        std::any_of(taken.begin(), one, [&](const Plot& other) { return other.overlaps(*one); }))
      return referee.refuse("the design's ground is not clear");
  }
  referee.post(service_id<Founder>(world_builder), Designed{*this});
}

void Founder::step(ServiceTurn& turn) {
  for (const Mail& mail : turn.inbox()) {
    const auto* designed = mail.as<Designed>();
    if (designed == nullptr) continue;
    sites.resize(std::max(sites.size(), designed->design.site + size_t{1}));
    Founding(turn, *this, designed->design).run();
  }
}

void FoundSettlement::describe(Describe<FoundSettlement>& found) {
  found.name("found_settlement");
  found.field("site", &FoundSettlement::site).range(0, most_settlements - 1);
  found.field("heart", &FoundSettlement::heart);
  found.field("gate", &FoundSettlement::gate);
  found.field("plots", &FoundSettlement::plots).at_most(most_settlement_plots);
}

void Designed::describe(Describe<Designed>& designed) {
  designed.name("designed");
  designed.field("design", &Designed::design);
}

void Founder::Site::describe(Describe<Site>& site) {
  site.field("founded_at", &Site::founded_at);
  site.field("heart", &Site::heart);
  site.field("guards", &Site::guards);
}

void Founder::describe(Describe<Founder>& founder) {
  founder.name("founder");
  founder.field("sites", &Founder::sites).at_most(most_settlements);
}

}  // namespace frontier
