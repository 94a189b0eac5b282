#include "frontier/rules/briefing.h"

#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/items/item.h"
#include "frontier/rules/victory.h"

namespace frontier {
namespace {

constexpr size_t longest_reason = 200;
constexpr size_t most_held_listed = 1024;

Works works_of(const Ledger& ledger, const Settings& settings) {
  Works works;
  for (const Holding& holding : ledger.holdings) {
    if (holding.jobs.empty() && !holding.rallies) continue;
    Works::Entry& entry = works.buildings.emplace_back();
    entry.building = holding.id;
    entry.done_at = holding.done_at;
    for (const Job& job : holding.jobs) entry.queue.push_back(terms_of(settings, job).name);
    if (holding.rallies) entry.rally.push_back(holding.rally);
  }
  return works;
}

Affairs affairs_of(const Survey& survey, Player player, const Ledger& ledger) {
  const auto& settings = survey.settings<Settings>();
  Affairs affairs = {.home = ledger.home,
                     .defeated = ledger.defeated,
                     .shield_until = ledger.realm.shielded ? ledger.shield_until : 0,
                     .invitation = ledger.invitation,
                     .allies = ledger.realm.allies,
                     .offers_made = ledger.offers_made,
                     .offers_received = ledger.offers_received,
                     .steward = ledger.steward};
  if (const auto countdown = holy_countdown(survey)) {
    affairs.victory_at = countdown->ends_at;
    affairs.victory_ours = countdown->team == team_of(settings, player);
  }
  for (size_t number = 0; number < settings.upgrades.size(); ++number) {
    if (has_bit(ledger.upgrades, number)) affairs.upgrades.push_back(settings.upgrades[number].name);
  }
  for (size_t number = 0; number < settings.spells.size(); ++number) {
    if (ledger.has_power(number))
      affairs.powers.push_back({settings.spells[number].name, ledger.power_ready_at(number)});
  }
  for (const HeroRoll& hero : ledger.heroes) {
    affairs.heroes.push_back({settings.types[hero.type].name, settings.level_at(hero.experience), hero.alive});
  }
  for (const HeldSite& site : ledger.sites) affairs.holy_sites.push_back(site.at);
  return affairs;
}

Belongings belongings_of(const Survey& survey, Player player) {
  Belongings belongings;
  for (const Found found : survey.held_by(player)) {
    if (belongings.held.size() == most_held_listed) break;
    const Id id = found.head->id;
    const Look look = survey.look(found);
    const Stowage stowage = survey.stowage(found);
    const auto* item = survey.find<Item>(id);
    belongings.held.push_back({id, std::string(look.kind), survey.holder_of(id), look.health,
                               item != nullptr && item->state.worn, stowage.room, stowage.bulk});
  }
  if (survey.atlas().charts.empty()) return belongings;
  for (const Region* region : survey.regions_held_by(player)) {
    const Chart* chart = survey.atlas().at(region->key.centre());
    if (chart != nullptr && belongings.maps.size() < default_capacity &&
        std::ranges::count(belongings.maps, chart->keeper, &Chart::keeper) == 0)
      belongings.maps.push_back({*chart});
  }
  return belongings;
}

}  // namespace

std::vector<Value> brief(const Survey& survey, Player player) {
  const auto* ledger = survey.service<Ledger>(player);
  if (ledger == nullptr || !ledger->settled) return {};
  const auto& settings = survey.settings<Settings>();
  return {Value::of(Treasury{ledger->goods, ledger->supply, ledger->most_supply(settings)}),
          Value::of(works_of(*ledger, settings)), Value::of(affairs_of(survey, player, *ledger)),
          Value::of(belongings_of(survey, player))};
}

Tally Tally::since(const Tally& before) const {
  return {gathered - before.gathered,   trained - before.trained,       built - before.built,
          destroyed - before.destroyed, units_lost - before.units_lost, buildings_lost - before.buildings_lost};
}

void Treasury::describe(Describe<Treasury>& treasury) {
  treasury.name("treasury");
  treasury.field("goods", &Treasury::goods);
  treasury.field("supply", &Treasury::supply);
  treasury.field("most_supply", &Treasury::most_supply);
}

void Works::Entry::describe(Describe<Entry>& entry) {
  entry.field("building", &Entry::building);
  entry.field("queue", &Entry::queue).at_most(most_jobs);
  entry.field("done_at", &Entry::done_at);
  entry.field("rally", &Entry::rally).at_most(1);
}

void Works::describe(Describe<Works>& works) {
  works.name("works");
  works.field("buildings", &Works::buildings).at_most(2 * most_holdings);
}

void Affairs::Power::describe(Describe<Power>& power) {
  power.field("name", &Power::name);
  power.field("ready_at", &Power::ready_at);
}

void Affairs::Hero::describe(Describe<Hero>& hero) {
  hero.field("name", &Hero::name);
  hero.field("level", &Hero::level).range(1, most_level);
  hero.field("alive", &Hero::alive);
}

void Affairs::describe(Describe<Affairs>& affairs) {
  affairs.name("affairs");
  affairs.field("home", &Affairs::home);
  affairs.field("defeated", &Affairs::defeated);
  affairs.field("shield_until", &Affairs::shield_until);
  affairs.field("victory_at", &Affairs::victory_at);
  affairs.field("victory_ours", &Affairs::victory_ours);
  affairs.field("invitation", &Affairs::invitation);
  affairs.field("upgrades", &Affairs::upgrades);
  affairs.field("powers", &Affairs::powers);
  affairs.field("heroes", &Affairs::heroes);
  affairs.field("holy_sites", &Affairs::holy_sites);
  affairs.field("allies", &Affairs::allies);
  affairs.field("offers_made", &Affairs::offers_made);
  affairs.field("offers_received", &Affairs::offers_received);
  affairs.field("steward", &Affairs::steward);
}

void Belongings::Held::describe(Describe<Held>& held) {
  held.field("id", &Held::id);
  held.field("kind", &Held::kind);
  held.field("in", &Held::in);
  held.field("health", &Held::health);
  held.field("worn", &Held::worn);
  held.field("room", &Held::room);
  held.field("bulk", &Held::bulk);
}

void Belongings::describe(Describe<Belongings>& belongings) {
  belongings.name("belongings");
  belongings.field("held", &Belongings::held).at_most(most_held_listed);
  belongings.field("maps", &Belongings::maps);
}

void Denied::describe(Describe<Denied>& denied) {
  denied.name("denied");
  denied.field("reason", &Denied::reason).at_most(longest_reason);
}

void Finished::describe(Describe<Finished>& finished) {
  finished.name("finished");
  finished.field("name", &Finished::name);
  finished.field("at", &Finished::at);
}

void Tally::describe(Describe<Tally>& tally) {
  tally.field("gathered", &Tally::gathered).range(0, INT64_MAX);
  tally.field("trained", &Tally::trained).range(0, INT64_MAX);
  tally.field("built", &Tally::built).range(0, INT64_MAX);
  tally.field("destroyed", &Tally::destroyed).range(0, INT64_MAX);
  tally.field("units_lost", &Tally::units_lost).range(0, INT64_MAX);
  tally.field("buildings_lost", &Tally::buildings_lost).range(0, INT64_MAX);
}

void Chronicle::describe(Describe<Chronicle>& chronicle) {
  chronicle.name("chronicle");
  chronicle.field("ticks_away", &Chronicle::ticks_away);
  chronicle.field("tally", &Chronicle::tally);
  chronicle.field("raiders", &Chronicle::raiders);
  chronicle.field("abandoned", &Chronicle::abandoned);
}

}  // namespace frontier
