// When to use the realm's powers and its heroes' abilities.
#include "frontier/ai/ai_context.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

constexpr size_t most_marks_weighed = 24;
constexpr int64_t foes_worth_a_power = 3;

// The foe in range that has the most others round it, if there are enough.
std::optional<Point> thickest(const VisibleWorld& visible, Point from, int32_t range, int32_t radius, int64_t least) {
  std::optional<Point> best;
  size_t weighed = 0;
  for (const Foe& foe : visible.foes) {
    if (!within(foe.at, from, range) || ++weighed > most_marks_weighed) continue;
    const int64_t crowd =
        std::ranges::count_if(visible.foes, [&](const Foe& other) { return within(other.at, foe.at, radius); });
    if (crowd < least) continue;
    least = crowd + 1;
    best = foe.at;
  }
  return best;
}

std::optional<Point> mark_for_power(const AiContext& context, const SpellBalance& spell, const Entity<Unit>& fighter) {
  const VisibleWorld& visible = context.visible;
  if (spell.effect == Effect::damage || spell.effect == Effect::burn)
    return thickest(visible, fighter.at, sight, spell.radius, foes_worth_a_power);
  // Fog hides both sides, so it is for whoever has fewer archers.
  const auto is_near_archer = [&](const Foe& foe) {
    return foe.role == Role::ranged && within(foe.at, fighter.at, sight);
  };
  const auto is_archer = [&](const auto* own) { return context.settings.types[own->state.type].role == Role::ranged; };
  const bool outshot =
      std::ranges::count_if(visible.foes, is_near_archer) > std::ranges::count_if(visible.fighters, is_archer) + 2;
  return spell.effect == Effect::veil && outshot ? std::optional(fighter.at) : std::nullopt;
}

std::optional<Point> mark_for_ability(const AiContext& context, const SpellBalance& spell, const Entity<Unit>& hero) {
  if (spell.effect == Effect::damage)
    return thickest(context.visible, hero.at, spell.range == 0 ? spell.radius / 2 : spell.range, spell.radius, 2);
  const auto wounded = std::ranges::count_if(context.visible.fighters, [&](const auto* own) {
    return within(own->at, hero.at, spell.radius) &&
           own->state.health * 3 < own->state.full_health(context.settings) * 2;
  });
  return spell.effect == Effect::heal && wounded >= 3 ? std::optional(hero.at) : std::nullopt;
}

}  // namespace

Units use_magic(AiContext& context) {
  const Settings& settings = context.settings;
  const Units& fighters = context.visible.fighters;
  const auto engaged = std::ranges::find_if(fighters, [](const auto* unit) { return unit->state.engaged; });
  if (!context.personality.learned || engaged == fighters.end()) return {};
  Units casting;
  for (size_t number = 0; number < settings.spells.size(); ++number) {
    const SpellBalance& spell = settings.spells[number];
    if (context.ledger.has_power(number) && context.ledger.power_ready_at(number) <= context.now) {
      if (const auto mark = mark_for_power(context, spell, **engaged)) context.issue(Invoke{spell.name, *mark});
    }
    for (const auto* unit : fighters) {
      const Heroics& hero = unit->state.heroics;
      if (spell.mana == 0 || hero.mana < spell.mana || hero.cooldown > 0 ||
          settings.level_at(hero.experience) < spell.level ||
          std::ranges::count(settings.types[unit->state.type].abilities, spell.name) == 0 ||
          std::ranges::count(casting, unit) != 0)
        continue;
      if (const auto mark = mark_for_ability(context, spell, *unit)) {
        context.issue(Cast{{{unit->id}}, spell.name, *mark});
        casting.push_back(unit);
      }
    }
  }
  return casting;
}

}  // namespace frontier
