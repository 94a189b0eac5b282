#include "frontier/rules/units/spell.h"

#include "frontier/rules/economy/building.h"
#include "frontier/rules/planning/planner.h"
#include "frontier/rules/units/combat.h"

namespace frontier {
namespace {

constexpr GroundSet floodable = set_of(Ground::grass) | set_of(Ground::meadow) | set_of(Ground::sand) |
                                set_of(Ground::dirt) | set_of(Ground::ash) | set_of(Ground::mud);

void repaint(Turn& turn, const Spell& spell, GroundSet from, Ground to, Reshaped::How how) {
  turn.repaint(spell.mark, spell.radius_tiles, from, to);
  turn.send_far(service_id<Planner>(turn.self().owner),
                Reshaped{how, spell.mark, static_cast<uint8_t>(2 * spell.radius_tiles + 1)});
}

void change_ground(Turn& turn, Spell& spell, const SpellBalance& type) {
  spell.radius_tiles = static_cast<uint8_t>(tile_of(type.radius));
  const auto paint = [&](GroundSet from, Ground to) { repaint(turn, spell, from, to, Reshaped::How::painted); };
  if (type.effect == Effect::flood) paint(floodable, Ground::flood);
  if (type.effect == Effect::freeze) paint(set_of(Ground::water), Ground::ice);
  if (type.effect == Effect::burn) paint(set_of(Ground::forest), Ground::ash);
}

void hurt(Turn& turn, const Spell& spell, int32_t radius) {
  const auto hostile = [&](const Head& other) { return is_hostile(turn, other); };
  for (const auto* unit : turn.several<Unit>(around(radius).of_strangers(), most_units_touched, hostile))
    strike(turn, *unit, spell.amount, 0);
  const auto touched = [&](const Entity<Building>& building) {
    return hostile(building) && within(plot_of(building).nearest_to(turn.self().at), turn.self().at, radius);
  };
  for (const auto* building : turn.several<Building>(around(reach).of_strangers(), most_buildings_touched, touched))
    strike(turn, *building, spell.amount_to_buildings, 0);
}

void pulse(Turn& turn, const Spell& spell, const SpellBalance& type) {
  if (type.effect == Effect::veil) {
    // Friends first, or strangers that it hides could crowd them out, and so be counted.
    size_t left = most_units_touched;
    for (const bool friends : {true, false}) {
      const auto is_next = [&](const Head& other) { return is_friend(turn, other) == friends; };
      for (const auto* unit : turn.several<Unit>(around(type.radius), left, is_next)) {
        turn.send(*unit, Veil{});
        --left;
      }
    }
  } else if (type.effect == Effect::heal) {
    const auto& settings = turn.settings<Settings>();
    const auto wounded = [&](const Entity<Unit>& other) {
      return is_friend(turn, other) && other.state.health < other.state.full_health(settings);
    };
    for (const auto* unit : turn.several<Unit>(around(type.radius), most_units_touched, wounded))
      turn.send(*unit, Mend{spell.amount});
  } else if (spell.amount > 0) {
    hurt(turn, spell, type.radius);
  }
}

}  // namespace

Spell Spell::fresh(const Settings& settings, uint8_t type, Point mark, int32_t percent) {
  const auto amount = static_cast<uint16_t>(std::min(settings.spells[type].amount * percent / 100, most_health));
  return {.mark = mark, .amount = amount, .amount_to_buildings = amount, .type = type};
}

void Spell::launch(Turn& turn) const {
  turn.spawn(*this, turn.settings<Settings>().spells[type].speed > 0 ? turn.self().at : mark, turn.self().owner);
}

void Spell::step(Turn& turn) {
  const SpellBalance& stats = turn.settings<Settings>().spells[type];
  if (const Point at = turn.self().at; at != mark && stats.speed > 0)
    return turn.move_to(at + at_most(mark - at, stats.speed));
  if (pulse_in > 0) {
    --pulse_in;
    return;
  }
  if (pulses >= stats.pulses) return removed(turn);
  if (pulses++ == 0) change_ground(turn, *this, stats);
  pulse(turn, *this, stats);
  // A single blow needs to last only long enough to be seen.
  pulse_in = stats.pulses == 1 ? 2 : ticks_per_second - 1;
}

void Spell::removed(Turn& turn) const {
  turn.die();
  if (pulses == 0) return;
  const Effect effect = turn.settings<Settings>().spells[type].effect;
  if (effect == Effect::flood) repaint(turn, *this, set_of(Ground::flood), Ground::mud, Reshaped::How::restored);
  if (effect == Effect::freeze) repaint(turn, *this, set_of(Ground::ice), Ground::water, Reshaped::How::restored);
}

Look Spell::look(const Settings& settings) const {
  const SpellBalance& stats = settings.spells[type];
  return {.kind = stats.name,
          .radius = stats.radius,
          .striking = pulses > 0 && pulse_in == (stats.pulses == 1 ? 2 : ticks_per_second - 1),
          .progress = static_cast<uint8_t>(pulses == 0 ? 0 : std::clamp(pulses * 100 / stats.pulses, 1, 100))};
}

void Mend::describe(Describe<Mend>& mend) {
  mend.name("mend");
  mend.field("health", &Mend::health).range(0, most_health);
}

void Spell::validate(Validator& check) const { check.index("type", type, check.settings<Settings>().spells.size()); }

void Spell::arrived(Arrival& arrival) {
  arrival.match_by_name(type, arrival.origin_settings<Settings>().spells, arrival.settings<Settings>().spells);
  require_ground(arrival);
}

void Spell::describe(Describe<Spell>& spell) {
  spell.name("spell");
  spell.field("type", &Spell::type).range(0, most_spells - 1);
  spell.field("mark", &Spell::mark);
  spell.field("amount", &Spell::amount).range(0, most_health);
  spell.field("amount_to_buildings", &Spell::amount_to_buildings).range(0, most_health);
  spell.field("radius_tiles", &Spell::radius_tiles).range(0, 15);
  spell.field("pulses", &Spell::pulses);
  spell.field("pulse_in", &Spell::pulse_in).range(0, 15);
}

}  // namespace frontier
