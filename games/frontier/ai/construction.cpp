// What to build next, and where.
#include "frontier/ai/ai_context.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

constexpr size_t workers_before_barracks = 7;
constexpr size_t workers_before_a_granary = 9;
constexpr int32_t depot_reach = tiles(12);
constexpr int32_t farthest_expansion = tiles(72);
constexpr int64_t wealth_worth_a_depot = 1500;

class BuildPlanner {
 public:
  BuildPlanner(AiContext& context, Goods& goods)
      : context_(context),
        settings_(context.settings),
        ledger_(context.ledger),
        visible_(context.visible),
        goods_(goods) {}

  Units run() {
    if (visible_.workers.empty()) return {};
    const size_t rising = tend_foundations();
    if (rising > visible_.workers.size() / 9) return busy_;
    const Personality& personality = context_.personality;
    const size_t workers = visible_.workers.size();
    const size_t barracks = count(&BuildPlanner::is_barracks);
    const bool rich = goods_.food > 300 && goods_.wood > 300;
    const bool established = workers + 2 >= personality.workers && visible_.fighters.size() >= 8;
    const bool done = (count(&BuildPlanner::is_hall) == 0 && rebuild_hall()) ||
                      (is_cramped(barracks) && raise(&BuildPlanner::is_house)) ||
                      (personality.thrifty && workers >= workers_before_a_granary &&
                       count(&BuildPlanner::is_depot) == 1 && raise_granary()) ||
                      (barracks < personality.barracks &&
                       (workers >= workers_before_barracks + 5 * barracks || (rich && barracks > 0)) &&
                       raise(&BuildPlanner::is_barracks)) ||
                      (workers >= workers_before_barracks && expand()) ||
                      (workers >= 12 && count(&BuildPlanner::is_tower) < personality.towers && raise_tower());
    if (!done && personality.learned && established) raise(&BuildPlanner::is_new_school);
    return busy_;
  }

 private:
  using Sort = bool (BuildPlanner::*)(size_t type) const;

  bool trains(size_t type, bool workers) const {
    return std::ranges::any_of(settings_.types, [&](const UnitType& unit) {
      return (unit.role == Role::worker) == workers && unit.trained_at == settings_.buildings[type].name;
    });
  }
  bool is_hall(size_t type) const { return trains(type, true); }
  bool is_house(size_t type) const { return settings_.buildings[type].supply > 0 && !settings_.buildings[type].depot; }
  bool is_barracks(size_t type) const { return settings_.buildings[type].needs.empty() && trains(type, false); }
  bool is_depot(size_t type) const { return settings_.buildings[type].depot; }
  bool is_tower(size_t type) const { return settings_.buildings[type].damage > 0; }
  bool is_new_school(size_t type) const {
    return trains(type, false) && std::ranges::count(ledger_.holdings, type, &Holding::type) == 0;
  }
  size_t count(Sort sort) const {
    return static_cast<size_t>(
        std::ranges::count_if(ledger_.holdings, [&](const Holding& held) { return (this->*sort)(held.type); }));
  }

  bool is_cramped(size_t barracks) const {
    int32_t room = 0;
    for (const Holding& held : ledger_.holdings) room += settings_.buildings[held.type].supply;
    return room < std::min(context_.personality.most_supply, settings_.realm.most_supply) &&
           room - ledger_.supply < 3 + 2 * static_cast<int32_t>(barracks);
  }

  // Takes the nearest that is not building already.
  std::optional<Command> builder_for(Point at) {
    const auto* worker = nearest_of(visible_.workers, at, [&](const auto* one) {
      return one->state.order != Order::build && std::ranges::count(busy_, one) == 0;
    });
    if (worker == nullptr) return std::nullopt;
    busy_.push_back(*worker);
    return Command{{(*worker)->id}};
  }

  // Returns how many buildings are unfinished.
  size_t tend_foundations() {
    for (const auto* building : visible_.buildings) {
      const Building& state = building->state;
      const bool battered = state.health < settings_.buildings[state.type].health / 2 && context_.personality.learned;
      const auto tends_it = [&](const auto* worker) { return worker->state.subject == building->id; };
      if ((state.finished && !battered) || std::ranges::any_of(visible_.workers, tends_it) ||
          visible_.foes_near(building->at, sight) > 0)
        continue;
      // One that nobody has touched may be out of reach.
      if (!state.finished && state.work == 0 && context_.random.chance(1, 4)) {
        context_.issue(Demolish{building->id});
      } else if (const auto builder = builder_for(building->at)) {
        context_.issue(Repair{*builder, building->id});
      }
    }
    return static_cast<size_t>(std::ranges::count(ledger_.holdings, false, &Holding::finished));
  }

  std::optional<uint8_t> cheapest(Sort sort) const {
    std::optional<uint8_t> best;
    const auto price = [&](size_t type) { return settings_.buildings[type].cost.total(); };
    for (size_t type = 0; type < settings_.buildings.size(); ++type) {
      const BuildingBalance& building = settings_.buildings[type];
      const bool allowed =
          building.ticks != 0 && (building.needs.empty() || ledger_.has_finished(settings_, building.needs));
      if (allowed && (this->*sort)(type) && (!best || price(type) < price(*best))) best = static_cast<uint8_t>(type);
    }
    return best;
  }

  // It leaves a lane all round, and keeps out of the gatherers' ways.
  bool suits(const Plot& plot, bool is_depot) const {
    const auto is_crossed_for = [&](const Head* deposit) {
      return within(deposit->at, ledger_.home, depot_reach) && plot.overlaps({(deposit->at + ledger_.home) / 2, 5});
    };
    const auto is_on = [&](Point site) { return plot.overlaps({site, holy_site_width + 4}); };
    return visible_.sees_all_of(plot.grown(1).area()) && is_open(context_.survey.world().terrain(), plot.grown(1)) &&
           (is_depot || std::ranges::none_of(visible_.deposits, is_crossed_for)) &&
           std::ranges::none_of(settings_.holy_sites, is_on) && visible_.foes_near(plot.centre, sight) == 0 &&
           validate_plot(context_.survey, context_.brief.player, plot.grown(1)).empty();
  }

  std::optional<Plot> plot_for(const BuildingBalance& building, std::optional<Point> near) {
    constexpr int32_t attempts = 24;
    for (size_t nth = 0; !near && nth < context_.brief.mind.land.plots.size(); ++nth) {
      const Plot plot = Plot::near(context_.brief.mind.land.plots[nth], building.width);
      if (suits(plot, building.depot)) return plot;
    }
    for (int32_t attempt = 0; attempt < attempts; ++attempt) {
      const int32_t span = near ? tiles(attempt) / 3 : tiles(8 + attempt / 2);
      const Plot plot = Plot::near(context_.random_point_near(near.value_or(ledger_.home), span), building.width);
      if (suits(plot, building.depot)) return plot;
    }
    return std::nullopt;
  }

  // True if it is ordered, or being saved for.
  bool raise(Sort sort, std::optional<Point> near = {}) {
    const std::optional<uint8_t> type = cheapest(sort);
    if (!type || ledger_.holdings.size() >= most_holdings) return false;
    const BuildingBalance& building = settings_.buildings[*type];
    if (!goods_.first_short_of(building.cost)) {
      const std::optional<Plot> plot = plot_for(building, near);
      const auto builder = plot ? builder_for(plot->centre) : std::nullopt;
      if (!plot || !builder) return false;
      context_.issue(Build{*builder, building.name, plot->centre});
    }
    goods_.add(building.cost, -100);
    return true;
  }

  bool raise_tower() { return raise(&BuildPlanner::is_tower, (context_.brief.post() + ledger_.home) / 2); }

  // Among the deposits at home, since food is what an army wants most.
  bool raise_granary() {
    const auto* food = nearest_of(visible_.deposits, ledger_.home, [&](const auto* deposit) {
      return settings_.deposits[deposit->state.type].resource == Resource::food &&
             within(deposit->at, ledger_.home, depot_reach);
    });
    return food != nullptr && raise(&BuildPlanner::is_depot, (*food)->at);
  }

  const Holding* depot_near(Point at) const {
    return nearest_of(ledger_.holdings, at,
                      [&](const Holding& held) { return is_depot(held.type) && within(held.at, at, depot_reach); });
  }

  bool needs_more_ground() const {
    Goods in_reach;
    std::vector<const Holding*> at_work;
    for (const auto* deposit : visible_.deposits) {
      const Holding* depot = depot_near(deposit->at);
      if (depot == nullptr) continue;
      in_reach.add(settings_.deposits[deposit->state.type].resource, deposit->state.amount);
      if (std::ranges::count(at_work, depot) == 0) at_work.push_back(depot);
    }
    const bool grown = visible_.workers.size() + 4 >= context_.personality.workers && visible_.fighters.size() >= 10;
    const bool running_out = in_reach.first_short_of({600, 600, 600}).has_value();
    return count(&BuildPlanner::is_depot) < context_.personality.depots + 4 &&
           ((grown && at_work.size() < context_.personality.depots) ||
            (running_out && at_work.size() <= context_.personality.depots));
  }

  // A worker walks to the weakest rich area that is remembered, and builds a depot once it is in sight.
  bool expand() {
    if (!needs_more_ground()) return false;
    const Mind& mind = context_.brief.mind;
    const auto drawback = [&](ChunkKey region, const Summary& summary) -> std::optional<int64_t> {
      const SideSums strangers = summary.against({});
      if (strangers.works > 0 || depot_near(mind.memory_of(region)->wealth.at) != nullptr) return std::nullopt;
      return strangers.strength / 4;
    };
    const auto is_rich = [](const Summary& cell) { return cell.wealth >= wealth_worth_a_depot; };
    const auto region = mind.summary(context_.now).best({ledger_.home, farthest_expansion, is_rich, drawback}).region;
    if (!region) return false;
    const Point goal = mind.memory_of(*region)->wealth.at;
    if (visible_.sees(goal, sight / 2)) return raise(&BuildPlanner::is_depot, goal);
    send_someone_to(goal);
    return false;
  }

  // The workers who are left may all be at a distant depot.
  bool rebuild_hall() {
    const std::optional<uint8_t> type = cheapest(&BuildPlanner::is_hall);
    if (type && !goods_.first_short_of(settings_.buildings[*type].cost) && !visible_.sees(ledger_.home, sight / 2))
      send_someone_to(ledger_.home);
    return raise(&BuildPlanner::is_hall, ledger_.home);
  }

  void send_someone_to(Point goal) {
    const auto is_walking = [](const auto* worker) { return worker->state.order == Order::move; };
    // Not at once, so that a way that is watched or closed costs few workers.
    if (std::ranges::none_of(visible_.workers, is_walking) && context_.random.chance(1, 4)) {
      if (const auto builder = builder_for(goal)) context_.issue(Move{*builder, goal});
    }
  }

  AiContext& context_;
  const Settings& settings_;
  const Ledger& ledger_;
  const VisibleWorld& visible_;
  Goods& goods_;
  Units busy_;
};

}  // namespace

Units construct_buildings(AiContext& context, Goods& goods) { return BuildPlanner(context, goods).run(); }

}  // namespace frontier
