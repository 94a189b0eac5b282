// Where each army goes. An army is whoever stands together, and its orders say what it was doing, so none is
// remembered.
#include "frontier/ai/counsel.h"
#include "frontier/rules/economy/holy_site.h"

namespace frontier {
namespace {

constexpr int32_t home_ground = tiles(26);
constexpr int32_t front_ground = tiles(40);
constexpr int32_t battle_ground = tiles(15);
constexpr int32_t farthest_campaign = tiles(200);
constexpr int64_t percent_to_stand = 70;
constexpr int64_t percent_to_set_out = 130;

struct Force {
  Point at;
  int64_t strength = 0;
  Units units;
  int32_t spread = 0;  // The radius in which it fits at rest.
};

class General {
 public:
  General(Counsel& counsel, const Units& units)
      : counsel_(counsel),
        scene_(counsel.scene),
        temper_(counsel.temper),
        home_(counsel.ledger.home),
        post_(counsel.dossier.post()) {
    std::vector<Band> bands;
    for (const auto* unit : units) bands.push_back({unit->at, strength_of(counsel.settings, unit->state)});
    for (const Army& army : merge_armies(bands)) {
      Force& force = forces_.emplace_back(
          Force{army.at, army.strength, {}, tiles(3 + static_cast<int32_t>(floor_sqrt(army.units)))});
      for (const uint32_t member : army.members) force.units.push_back(units[member]);
    }
    intruder_ = nearest_of(scene_.foes, home_, [&](const Foe& foe) {
      return foe.role != Role::building && within(foe.at, home_, 2 * home_ground) &&
             std::ranges::any_of(scene_.buildings, [&](const Head* own) { return within(own->at, foe.at, sight); });
    });
  }

  void run() {
    for (const Force& force : forces_) lead(force);
  }

 private:
  void lead(const Force& force) {
    const bool at_home = within(force.at, home_, home_ground);
    const auto& fronts = counsel_.ledger.steward.fronts;
    const auto* front = std::ranges::find_if(fronts, [&](Point one) { return within(one, force.at, front_ground); });
    const Foe* foe = nearest_of(scene_.foes, force.at,
                                [&](const Foe& one) { return within(one.at, force.at, force.spread + sight); });
    if (front != fronts.end() && !at_home) {
      const bool in_reach = foe != nullptr && within(foe->at, *front, battle_ground);
      return in_reach ? advance(force, foe->at, tiles(2)) : advance(force, *front, force.spread);
    }
    if (!at_home && is_mostly(force, Order::move)) return;
    if (!at_home && foe != nullptr && temper_.wary &&
        friends_near(foe->at) * 100 < scene_.foes_near(foe->at, battle_ground) * percent_to_stand)
      return counsel_.issue(Move{command_for(force.units), post_});
    if (intruder_ != nullptr && is_needed_at_home(force, foe != nullptr))
      return advance(force, intruder_->at, tiles(2));
    // A lone runner is not worth leaving the road for.
    if (foe != nullptr && !at_home && is_fair_game(foe->owner) && (foe->role == Role::building || foe->fighting))
      return advance(force, foe->at, tiles(2));
    if (is_mostly(force, Order::attack_move)) return;
    const std::optional<Point> goal = mission_for(force);
    advance(force, goal.value_or(post_), goal ? holy_ground / 2 : force.spread);
  }

  // Those who are only on their way to the post do not count.
  bool is_mostly(const Force& force, Order order) const {
    const auto count = std::ranges::count_if(force.units, [&](const auto* unit) {
      return unit->state.order == order && (order == Order::move || !within(unit->state.goal, post_, tiles(4)));
    });
    return 2 * static_cast<size_t>(count) > force.units.size();
  }

  int64_t friends_near(Point at) const {
    int64_t total = 0;
    for (const Force& force : forces_) total += within(force.at, at, force.spread + battle_ground) ? force.strength : 0;
    return total;
  }

  bool is_needed_at_home(const Force& force, bool in_contact) const {
    if (within(force.at, home_, home_ground)) return true;
    return !in_contact &&
           scene_.foes_near(intruder_->at, battle_ground) > friends_near(intruder_->at) + temper_.wave / 8;
  }

  bool is_fair_game(Player other) const {
    return temper_.attacks && !includes(counsel_.ledger.realm.allies, other) &&
           (temper_.picks_fights || other == world_builder || includes(counsel_.ledger.raiders, other) ||
            other <= counsel_.settings.homes.size());
  }

  bool is_ready(const Force& force) const {
    const Ledger& ledger = counsel_.ledger;
    const bool setting_out = within(force.at, home_, home_ground + tiles(12));
    const auto is_working = [](const Holding& held) { return !held.jobs.empty(); };
    const auto is_gathering = [](const auto* worker) { return worker->state.order == Order::gather; };
    const bool can_grow =
        ledger.supply < temper_.most_supply - 2 &&
        (std::ranges::any_of(ledger.holdings, is_working) || std::ranges::any_of(scene_.workers, is_gathering));
    if (!setting_out) return force.strength >= temper_.wave / 3 || !can_grow;
    if (!can_grow) return force.strength >= temper_.wave / 4 || &force == &forces_.front();
    const int64_t menace = temper_.wary ? counsel_.dossier.mind.bearings.menace.as_of(counsel_.now) : 0;
    const bool reinforcing = temper_.wary && &force != &forces_.front() && forces_.front().strength >= temper_.wave;
    return force.strength >=
           (reinforcing ? temper_.wave / 2 : std::max<int64_t>(temper_.wave, menace * percent_to_set_out / 100));
  }

  std::optional<Point> mission_for(const Force& force) {
    const auto& fronts = counsel_.ledger.steward.fronts;
    if (!fronts.empty()) {
      if (force.strength < temper_.wave / 2) return std::nullopt;
      return *std::ranges::min_element(fronts, {}, [&](Point front) { return friends_near(front); });
    }
    if (!temper_.attacks || counsel_.ledger.realm.shielded) return std::nullopt;
    if (counsel_.settings.victory == Victory::holy_sites && force.strength >= temper_.wave / 3) {
      if (const auto site = site_to_take(force)) return site;
    }
    if (!is_ready(force)) return std::nullopt;
    const std::optional<Point> works = weakest_works(force);
    return works ? works : place_to_search(force);
  }

  std::optional<Point> site_to_take(const Force& force) const {
    std::optional<Point> best;
    for (const Point site : counsel_.settings.holy_sites) {
      const bool friendly = scene_.sees(site) ? std::ranges::count(scene_.shrines, site) == 0
                                              : std::ranges::count(counsel_.ledger.sites, site, &HeldSite::at) != 0;
      const Glimpse* glimpse = counsel_.dossier.mind.glimpse_of(region_of(site).chunk());
      const bool known_free = glimpse != nullptr && glimpse->shrines.amount > 0;
      // One that an ally may hold is looked at only now and then.
      const bool worth_a_look = counsel_.ledger.realm.allies.empty() || known_free || scene_.sees(site) ||
                                hash_of(site.x, site.y, counsel_.now / 300, counsel_.dossier.player) % 2 == 0;
      if (!friendly && worth_a_look && (!best || distance_squared(site, force.at) < distance_squared(*best, force.at)))
        best = site;
    }
    return best;
  }

  std::optional<Point> weakest_works(const Force& force) const {
    const Mind& mind = counsel_.dossier.mind;
    const auto has_works = [](const Summary& cell) { return cell.against({}).works > 0; };
    const auto drawback = [&](ChunkKey region, const Summary& summary) -> std::optional<int64_t> {
      const Glimpse& glimpse = *mind.glimpse_of(region);
      const int64_t guards = summary.against({}).strength;
      const bool out =
          counsel_.settings.scenario == Scenario::match && counsel_.survey.record<Realm>(glimpse.stranger).abandoned;
      if (out || !is_fair_game(glimpse.stranger) || !within(glimpse.works.at, home_, farthest_campaign))
        return std::nullopt;
      return guards * 40 / std::max<int64_t>(force.strength, 1);
    };
    const auto region = mind.summary(counsel_.now).best({force.at, farthest_campaign, has_works, drawback}).region;
    return region ? std::optional(mind.glimpse_of(*region)->works.at) : std::nullopt;
  }

  // Nothing of an enemy's is remembered, so it goes where one began, and then casts about.
  std::optional<Point> place_to_search(const Force& force) {
    const Settings& settings = counsel_.settings;
    const bool setting_out = within(force.at, home_, home_ground);
    if (settings.scenario != Scenario::match) {
      if (!setting_out || counsel_.dossier.player > settings.homes.size()) return std::nullopt;
      return settings.homes[counsel_.any_of(settings.homes.size())];
    }
    const std::vector<Point> homes = enemy_homes(counsel_);
    if (homes.empty()) return std::nullopt;
    const Point theirs =
        *std::ranges::min_element(homes, {}, [&](Point home) { return distance_squared(home, force.at); });
    if (setting_out) return theirs;
    const std::vector<Glimpse>& glimpses = counsel_.dossier.mind.glimpses;
    const Glimpse* rich = glimpses.empty() ? nullptr : &glimpses[counsel_.any_of(glimpses.size())];
    if (rich != nullptr && rich->wealth.amount > 0 && counsel_.random.chance(1, 4)) return rich->wealth.at;
    return counsel_.somewhere_round(theirs, counsel_.random.chance(2, 3) ? tiles(18) : settings.arena_radius);
  }

  void advance(const Force& force, Point goal, int32_t near_enough) {
    Units sent;
    std::ranges::copy_if(force.units, std::back_inserter(sent), [&](const auto* unit) {
      const Unit& state = unit->state;
      const bool on_its_way = state.order == Order::attack_move && within(state.goal, goal, tiles(6));
      return state.foe == Id::none && !on_its_way && !within(unit->at, goal, near_enough);
    });
    if (!sent.empty()) counsel_.issue(AttackMove{command_for(sent), goal});
  }

  Counsel& counsel_;
  const Scene& scene_;
  const Temper& temper_;
  Point home_;
  Point post_;
  std::vector<Force> forces_;
  const Foe* intruder_ = nullptr;
};

}  // namespace

void lead_armies(Counsel& counsel, Id scout) {
  const Units casting = use_magic(counsel);
  Units free;
  std::ranges::copy_if(counsel.scene.fighters, std::back_inserter(free), [&](const auto* unit) {
    return unit->id != scout && !is_errand(unit->state.order) && std::ranges::count(casting, unit) == 0;
  });
  General(counsel, free).run();
}

}  // namespace frontier
