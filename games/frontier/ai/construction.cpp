// What to build next, and where.
#include "frontier/ai/counsel.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

constexpr size_t workers_before_barracks = 7;
constexpr size_t workers_before_a_granary = 9;
constexpr int32_t depot_reach = tiles(12);
constexpr int32_t farthest_expansion = tiles(72);
constexpr int64_t wealth_worth_a_depot = 1500;

class Foreman {
 public:
  Foreman(Counsel& counsel, Goods& goods)
      : counsel_(counsel), settings_(counsel.settings), ledger_(counsel.ledger), scene_(counsel.scene), goods_(goods) {}

  Units run() {
    if (scene_.workers.empty()) return {};
    const size_t rising = tend_foundations();
    if (rising > scene_.workers.size() / 9) return busy_;
    const Temper& temper = counsel_.temper;
    const size_t workers = scene_.workers.size();
    const size_t barracks = count(&Foreman::is_barracks);
    const bool rich = goods_.food > 300 && goods_.wood > 300;
    const bool established = workers + 2 >= temper.workers && scene_.fighters.size() >= 8;
    const bool done =
        (count(&Foreman::is_hall) == 0 && rebuild_hall()) || (is_cramped(barracks) && raise(&Foreman::is_house)) ||
        (temper.thrifty && workers >= workers_before_a_granary && count(&Foreman::is_depot) == 1 && raise_granary()) ||
        (barracks < temper.barracks && (workers >= workers_before_barracks + 5 * barracks || (rich && barracks > 0)) &&
         raise(&Foreman::is_barracks)) ||
        (workers >= workers_before_barracks && expand()) ||
        (workers >= 12 && count(&Foreman::is_tower) < temper.towers && raise_tower());
    if (!done && temper.learned && established) raise(&Foreman::is_new_school);
    return busy_;
  }

 private:
  using Sort = bool (Foreman::*)(size_t type) const;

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
    return room < std::min(counsel_.temper.most_supply, settings_.realm.most_supply) &&
           room - ledger_.supply < 3 + 2 * static_cast<int32_t>(barracks);
  }

  // Takes the nearest that is not building already.
  std::optional<Command> builder_for(Point at) {
    const auto* worker = nearest_of(scene_.workers, at, [&](const auto* one) {
      return one->state.order != Order::build && std::ranges::count(busy_, one) == 0;
    });
    if (worker == nullptr) return std::nullopt;
    busy_.push_back(*worker);
    return Command{{(*worker)->id}};
  }

  // Returns how many buildings are unfinished.
  size_t tend_foundations() {
    for (const auto* building : scene_.buildings) {
      const Building& state = building->state;
      const bool battered = state.health < settings_.buildings[state.type].health / 2 && counsel_.temper.learned;
      const auto tends_it = [&](const auto* worker) { return worker->state.subject == building->id; };
      if ((state.finished && !battered) || std::ranges::any_of(scene_.workers, tends_it) ||
          scene_.foes_near(building->at, sight) > 0)
        continue;
      // One that nobody has touched may be out of reach.
      if (!state.finished && state.work == 0 && counsel_.random.chance(1, 4)) {
        counsel_.issue(Demolish{building->id});
      } else if (const auto builder = builder_for(building->at)) {
        counsel_.issue(Repair{*builder, building->id});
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
    // From well inside the player's sight, nothing that would make the referee refuse it can be hidden.
    return scene_.sees(plot.centre, sight - tiles(1)) && is_open(counsel_.survey.world().terrain(), plot.grown(1)) &&
           (is_depot || std::ranges::none_of(scene_.deposits, is_crossed_for)) &&
           std::ranges::none_of(settings_.holy_sites, is_on) && scene_.foes_near(plot.centre, sight) == 0 &&
           objection_to_plot(counsel_.survey, counsel_.dossier.player, plot.grown(1)).empty();
  }

  std::optional<Plot> plot_for(const BuildingBalance& building, std::optional<Point> near) {
    constexpr int32_t attempts = 24;
    for (size_t nth = 0; !near && nth < counsel_.dossier.mind.land.plots.size(); ++nth) {
      const Plot plot = Plot::near(counsel_.dossier.mind.land.plots[nth], building.width);
      if (suits(plot, building.depot)) return plot;
    }
    for (int32_t attempt = 0; attempt < attempts; ++attempt) {
      const int32_t span = near ? tiles(attempt) / 3 : tiles(8 + attempt / 2);
      const Plot plot = Plot::near(counsel_.somewhere_round(near.value_or(ledger_.home), span), building.width);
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
      counsel_.issue(Build{*builder, building.name, plot->centre});
    }
    goods_.add(building.cost, -100);
    return true;
  }

  bool raise_tower() { return raise(&Foreman::is_tower, (counsel_.dossier.post() + ledger_.home) / 2); }

  // Among the deposits at home, since food is what an army wants most.
  bool raise_granary() {
    const auto* food = nearest_of(scene_.deposits, ledger_.home, [&](const auto* deposit) {
      return settings_.deposits[deposit->state.type].resource == Resource::food &&
             within(deposit->at, ledger_.home, depot_reach);
    });
    return food != nullptr && raise(&Foreman::is_depot, (*food)->at);
  }

  const Holding* depot_near(Point at) const {
    return nearest_of(ledger_.holdings, at,
                      [&](const Holding& held) { return is_depot(held.type) && within(held.at, at, depot_reach); });
  }

  bool needs_more_ground() const {
    Goods in_reach;
    std::vector<const Holding*> at_work;
    for (const auto* deposit : scene_.deposits) {
      const Holding* depot = depot_near(deposit->at);
      if (depot == nullptr) continue;
      in_reach.add(settings_.deposits[deposit->state.type].resource, deposit->state.amount);
      if (std::ranges::count(at_work, depot) == 0) at_work.push_back(depot);
    }
    const bool grown = scene_.workers.size() + 4 >= counsel_.temper.workers && scene_.fighters.size() >= 10;
    const bool running_out = in_reach.first_short_of({600, 600, 600}).has_value();
    return count(&Foreman::is_depot) < counsel_.temper.depots + 4 &&
           ((grown && at_work.size() < counsel_.temper.depots) ||
            (running_out && at_work.size() <= counsel_.temper.depots));
  }

  // A worker walks to the weakest rich area that is remembered, and builds a depot once it is in sight.
  bool expand() {
    if (!needs_more_ground()) return false;
    const Mind& mind = counsel_.dossier.mind;
    const auto drawback = [&](ChunkKey region, const Summary& summary) -> std::optional<int64_t> {
      const SideSums strangers = summary.against({});
      if (strangers.works > 0 || depot_near(mind.glimpse_of(region)->wealth.at) != nullptr) return std::nullopt;
      return strangers.strength / 4;
    };
    const auto is_rich = [](const Summary& cell) { return cell.wealth >= wealth_worth_a_depot; };
    const auto region = mind.summary(counsel_.now).best({ledger_.home, farthest_expansion, is_rich, drawback}).region;
    if (!region) return false;
    const Point goal = mind.glimpse_of(*region)->wealth.at;
    if (scene_.sees(goal, sight / 2)) return raise(&Foreman::is_depot, goal);
    send_someone_to(goal);
    return false;
  }

  // The workers who are left may all be at a distant depot.
  bool rebuild_hall() {
    const std::optional<uint8_t> type = cheapest(&Foreman::is_hall);
    if (type && !goods_.first_short_of(settings_.buildings[*type].cost) && !scene_.sees(ledger_.home, sight / 2))
      send_someone_to(ledger_.home);
    return raise(&Foreman::is_hall, ledger_.home);
  }

  void send_someone_to(Point goal) {
    const auto is_walking = [](const auto* worker) { return worker->state.order == Order::move; };
    // Not at once, so that a way that is watched or closed costs few workers.
    if (std::ranges::none_of(scene_.workers, is_walking) && counsel_.random.chance(1, 4)) {
      if (const auto builder = builder_for(goal)) counsel_.issue(Move{*builder, goal});
    }
  }

  Counsel& counsel_;
  const Settings& settings_;
  const Ledger& ledger_;
  const Scene& scene_;
  Goods& goods_;
  Units busy_;
};

}  // namespace

Units raise_buildings(Counsel& counsel, Goods& goods) { return Foreman(counsel, goods).run(); }

}  // namespace frontier
