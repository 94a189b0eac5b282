// Where each army goes. An army is whoever stands together, and its orders say what it was doing, so none is
// remembered.
#include "frontier/ai/ai_context.h"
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

class ArmyController {
 public:
  ArmyController(AiContext& context, const Units& units)
      : context_(context),
        visible_(context.visible),
        personality_(context.personality),
        home_(context.ledger.home),
        post_(context.brief.post()) {
    std::vector<Band> bands;
    for (const auto* unit : units) bands.push_back({unit->at, strength_of(context.settings, unit->state)});
    for (const Army& army : merge_armies(bands)) {
      Force& force = forces_.emplace_back(
          Force{army.at, army.strength, {}, tiles(3 + static_cast<int32_t>(floor_sqrt(army.units)))});
      for (const uint32_t member : army.members) force.units.push_back(units[member]);
    }
    intruder_ = nearest_of(visible_.foes, home_, [&](const Foe& foe) {
      return foe.role != Role::building && within(foe.at, home_, 2 * home_ground) &&
             std::ranges::any_of(visible_.buildings, [&](const Head* own) { return within(own->at, foe.at, sight); });
    });
  }

  void run() {
    for (const Force& force : forces_) lead(force);
  }

 private:
  void lead(const Force& force) {
    const bool at_home = within(force.at, home_, home_ground);
    const auto& fronts = context_.ledger.steward.fronts;
    const auto* front = std::ranges::find_if(fronts, [&](Point one) { return within(one, force.at, front_ground); });
    const Foe* foe = nearest_of(visible_.foes, force.at,
                                [&](const Foe& one) { return within(one.at, force.at, force.spread + sight); });
    if (front != fronts.end() && !at_home) {
      const bool in_reach = foe != nullptr && within(foe->at, *front, battle_ground);
      return in_reach ? advance(force, foe->at, tiles(2)) : advance(force, *front, force.spread);
    }
    if (!at_home && is_mostly(force, Order::move)) return;
    if (!at_home && foe != nullptr && personality_.wary &&
        friends_near(foe->at) * 100 < visible_.foes_near(foe->at, battle_ground) * percent_to_stand)
      return context_.issue(Move{command_for(force.units), post_});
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
           visible_.foes_near(intruder_->at, battle_ground) > friends_near(intruder_->at) + personality_.wave / 8;
  }

  bool is_fair_game(Player other) const {
    return personality_.attacks && !includes(context_.ledger.realm.allies, other) &&
           (personality_.picks_fights || other == world_builder || includes(context_.ledger.raiders, other) ||
            other <= context_.settings.homes.size());
  }

  bool is_ready(const Force& force) const {
    const Ledger& ledger = context_.ledger;
    const bool setting_out = within(force.at, home_, home_ground + tiles(12));
    const auto is_working = [](const Holding& held) { return !held.jobs.empty(); };
    const auto is_gathering = [](const auto* worker) { return worker->state.order == Order::gather; };
    const bool can_grow =
        ledger.supply < personality_.most_supply - 2 &&
        (std::ranges::any_of(ledger.holdings, is_working) || std::ranges::any_of(visible_.workers, is_gathering));
    if (!setting_out) return force.strength >= personality_.wave / 3 || !can_grow;
    if (!can_grow) return force.strength >= personality_.wave / 4 || &force == &forces_.front();
    const int64_t menace = personality_.wary ? context_.brief.mind.scouting.menace.as_of(context_.now) : 0;
    const bool reinforcing =
        personality_.wary && &force != &forces_.front() && forces_.front().strength >= personality_.wave;
    return force.strength >= (reinforcing ? personality_.wave / 2
                                          : std::max<int64_t>(personality_.wave, menace * percent_to_set_out / 100));
  }

  std::optional<Point> mission_for(const Force& force) {
    const auto& fronts = context_.ledger.steward.fronts;
    if (!fronts.empty()) {
      if (force.strength < personality_.wave / 2) return std::nullopt;
      return *std::ranges::min_element(fronts, {}, [&](Point front) { return friends_near(front); });
    }
    if (!personality_.attacks || context_.ledger.realm.shielded) return std::nullopt;
    if (context_.settings.victory == Victory::holy_sites && force.strength >= personality_.wave / 3) {
      if (const auto site = site_to_take(force)) return site;
    }
    if (!is_ready(force)) return std::nullopt;
    const std::optional<Point> works = weakest_works(force);
    return works ? works : place_to_search(force);
  }

  std::optional<Point> site_to_take(const Force& force) const {
    std::optional<Point> best;
    for (const Point site : context_.settings.holy_sites) {
      const bool friendly = visible_.sees(site) ? std::ranges::count(visible_.shrines, site) == 0
                                                : std::ranges::count(context_.ledger.sites, site, &HeldSite::at) != 0;
      const RegionMemory* memory = context_.brief.mind.memory_of(region_of(site).chunk());
      const bool known_free = memory != nullptr && memory->shrines.amount > 0;
      // One that an ally may hold is looked at only now and then.
      const bool worth_a_look = context_.ledger.realm.allies.empty() || known_free || visible_.sees(site) ||
                                hash_of(site.x, site.y, context_.now / 300, context_.brief.player) % 2 == 0;
      if (!friendly && worth_a_look && (!best || distance_squared(site, force.at) < distance_squared(*best, force.at)))
        best = site;
    }
    return best;
  }

  std::optional<Point> weakest_works(const Force& force) const {
    const Mind& mind = context_.brief.mind;
    const auto has_works = [](const Summary& cell) { return cell.against({}).works > 0; };
    const auto drawback = [&](ChunkKey region, const Summary& summary) -> std::optional<int64_t> {
      const RegionMemory& memory = *mind.memory_of(region);
      const int64_t guards = summary.against({}).strength;
      const bool out =
          context_.settings.scenario == Scenario::match && context_.survey.record<Realm>(memory.stranger).abandoned;
      if (out || !is_fair_game(memory.stranger) || !within(memory.works.at, home_, farthest_campaign))
        return std::nullopt;
      return guards * 40 / std::max<int64_t>(force.strength, 1);
    };
    const auto region = mind.summary(context_.now).best({force.at, farthest_campaign, has_works, drawback}).region;
    return region ? std::optional(mind.memory_of(*region)->works.at) : std::nullopt;
  }

  // Nothing of an enemy's is remembered, so it goes where one began, and then casts about.
  std::optional<Point> place_to_search(const Force& force) {
    const Settings& settings = context_.settings;
    const bool setting_out = within(force.at, home_, home_ground);
    if (settings.scenario != Scenario::match) {
      if (!setting_out || context_.brief.player > settings.homes.size()) return std::nullopt;
      return settings.homes[context_.any_of(settings.homes.size())];
    }
    const std::vector<Point> homes = enemy_homes(context_);
    if (homes.empty()) return std::nullopt;
    const Point theirs =
        *std::ranges::min_element(homes, {}, [&](Point home) { return distance_squared(home, force.at); });
    if (setting_out) return theirs;
    const std::vector<RegionMemory>& memories = context_.brief.mind.memories;
    const RegionMemory* rich = memories.empty() ? nullptr : &memories[context_.any_of(memories.size())];
    if (rich != nullptr && rich->wealth.amount > 0 && context_.random.chance(1, 4)) return rich->wealth.at;
    return context_.random_point_near(theirs, context_.random.chance(2, 3) ? tiles(18) : settings.arena_radius);
  }

  void advance(const Force& force, Point goal, int32_t near_enough) {
    Units sent;
    std::ranges::copy_if(force.units, std::back_inserter(sent), [&](const auto* unit) {
      const Unit& state = unit->state;
      const bool on_its_way = state.order == Order::attack_move && within(state.goal, goal, tiles(6));
      return state.foe == Id::none && !on_its_way && !within(unit->at, goal, near_enough);
    });
    if (!sent.empty()) context_.issue(AttackMove{command_for(sent), goal});
  }

  AiContext& context_;
  const VisibleWorld& visible_;
  const Personality& personality_;
  Point home_;
  Point post_;
  std::vector<Force> forces_;
  const Foe* intruder_ = nullptr;
};

}  // namespace

void command_armies(AiContext& context, Id scout) {
  const Units casting = use_magic(context);
  Units free;
  std::ranges::copy_if(context.visible.fighters, std::back_inserter(free), [&](const auto* unit) {
    return unit->id != scout && !is_errand(unit->state.order) && std::ranges::count(casting, unit) == 0;
  });
  ArmyController(context, free).run();
}

}  // namespace frontier
