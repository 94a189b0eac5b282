// When to use the realm's powers and its heroes' abilities.
#include "frontier/ai/counsel.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

constexpr size_t most_marks_weighed = 24;
constexpr int64_t foes_worth_a_power = 3;

// The foe in range that has the most others round it, if there are enough.
std::optional<Point> thickest(const Scene& scene, Point from, int32_t range, int32_t radius, int64_t least) {
  std::optional<Point> best;
  size_t weighed = 0;
  for (const Foe& foe : scene.foes) {
    if (!within(foe.at, from, range) || ++weighed > most_marks_weighed) continue;
    const int64_t crowd =
        std::ranges::count_if(scene.foes, [&](const Foe& other) { return within(other.at, foe.at, radius); });
    if (crowd < least) continue;
    least = crowd + 1;
    best = foe.at;
  }
  return best;
}

std::optional<Point> mark_for_power(const Counsel& counsel, const SpellBalance& spell, const Entity<Unit>& fighter) {
  const Scene& scene = counsel.scene;
  if (spell.effect == Effect::damage || spell.effect == Effect::burn)
    return thickest(scene, fighter.at, sight, spell.radius, foes_worth_a_power);
  // Fog hides both sides, so it is for whoever has fewer archers.
  const auto is_near_archer = [&](const Foe& foe) {
    return foe.role == Role::ranged && within(foe.at, fighter.at, sight);
  };
  const auto is_archer = [&](const auto* own) { return counsel.settings.types[own->state.type].role == Role::ranged; };
  const bool outshot =
      std::ranges::count_if(scene.foes, is_near_archer) > std::ranges::count_if(scene.fighters, is_archer) + 2;
  return spell.effect == Effect::veil && outshot ? std::optional(fighter.at) : std::nullopt;
}

std::optional<Point> mark_for_ability(const Counsel& counsel, const SpellBalance& spell, const Entity<Unit>& hero) {
  if (spell.effect == Effect::damage)
    return thickest(counsel.scene, hero.at, spell.range == 0 ? spell.radius / 2 : spell.range, spell.radius, 2);
  const auto wounded = std::ranges::count_if(counsel.scene.fighters, [&](const auto* own) {
    return within(own->at, hero.at, spell.radius) &&
           own->state.health * 3 < own->state.full_health(counsel.settings) * 2;
  });
  return spell.effect == Effect::heal && wounded >= 3 ? std::optional(hero.at) : std::nullopt;
}

}  // namespace

Units use_magic(Counsel& counsel) {
  const Settings& settings = counsel.settings;
  const Units& fighters = counsel.scene.fighters;
  const auto engaged = std::ranges::find_if(fighters, [](const auto* unit) { return unit->state.engaged; });
  if (!counsel.temper.learned || engaged == fighters.end()) return {};
  Units casting;
  for (size_t number = 0; number < settings.spells.size(); ++number) {
    const SpellBalance& spell = settings.spells[number];
    if (counsel.ledger.has_power(number) && counsel.ledger.power_ready_at(number) <= counsel.now) {
      if (const auto mark = mark_for_power(counsel, spell, **engaged)) counsel.issue(Invoke{spell.name, *mark});
    }
    for (const auto* unit : fighters) {
      const Heroics& hero = unit->state.heroics;
      if (spell.mana == 0 || hero.mana < spell.mana || hero.cooldown > 0 ||
          settings.level_at(hero.experience) < spell.level ||
          std::ranges::count(settings.types[unit->state.type].abilities, spell.name) == 0 ||
          std::ranges::count(casting, unit) != 0)
        continue;
      if (const auto mark = mark_for_ability(counsel, spell, *unit)) {
        counsel.issue(Cast{{{unit->id}}, spell.name, *mark});
        casting.push_back(unit);
      }
    }
  }
  return casting;
}

}  // namespace frontier
