#include "frontier/rules/units/combat.h"

#include "frontier/rules/economy/building.h"

namespace frontier {
namespace {

constexpr int32_t longest_flight = 15;
constexpr int32_t rots_to_ruin = 16;
constexpr int32_t health_per_experience = 10;
constexpr size_t most_heroes_rewarded = 32;

}  // namespace

void Strike::describe(Describe<Strike>& strike) {
  strike.name("strike");
  strike.server_only();
  strike.field("damage", &Strike::damage).range(0, most_health);
  strike.field("flight", &Strike::flight).range(0, longest_flight);
}

void Slain::describe(Describe<Slain>& slain) {
  slain.name("slain");
  slain.server_only();
  slain.field("experience", &Slain::experience).range(0, most_health);
}

void strike(Turn& turn, const Head& target, int32_t damage, int32_t shot_speed) {
  const int32_t flight = shot_speed == 0 ? 0 : distance(turn.self().at, target.at) / shot_speed;
  turn.send(target, Strike{static_cast<uint16_t>(std::min(damage, most_health)),
                           static_cast<uint8_t>(std::min(flight, longest_flight))});
}

int32_t harm_from(Turn& turn, const Mail& mail, int32_t armour, int32_t full_health, bool& rotting) {
  if (const auto* blow = mail.as<Strike>()) {
    if (blow->flight > 0) turn.because(mail);
    // Under more arrows than it has timers for, the rest hit at once.
    if (blow->flight > 0 && turn.remind(blow->flight, Strike{blow->damage})) return 0;
    return blow->damage == 0 ? 0 : std::max(blow->damage - armour, 1);
  }
  if (mail.as<Rot>() == nullptr) return 0;
  rotting = false;
  return own_realm(turn).abandoned ? (full_health + rots_to_ruin - 1) / rots_to_ruin : 0;
}

void start_rotting(Turn& turn, bool& rotting) {
  rotting = turn.remind(static_cast<uint32_t>(turn.settings<Settings>().realm.rot_ticks), Rot{});
}

Killers fall(Turn& turn, int32_t full_health, bool veiled) {
  turn.die();
  const auto& settings = turn.settings<Settings>();
  const Area near = around(veiled ? sight_through_veil : reach).of_strangers();
  const auto hostile = [&](const Head& other) { return is_hostile(turn, other); };
  const auto is_hero = [&](const Entity<Unit>& other) {
    return settings.types[other.state.type].role == Role::hero && hostile(other);
  };
  // One for each player: a hero who got nothing would know that a rival's was nearer.
  std::vector<Player> rewarded;
  for (const auto* hero : turn.several<Unit>(near, most_heroes_rewarded, is_hero)) {
    if (std::ranges::count(rewarded, hero->owner) != 0) continue;
    rewarded.push_back(hero->owner);
    turn.send(*hero, Slain{static_cast<uint16_t>(full_health / health_per_experience)});
  }
  const Head* enemy = turn.nearest<Unit>(near, [&](const Entity<Unit>& other) { return can_target(turn, other); });
  if (enemy == nullptr) enemy = turn.nearest<Building>(near, hostile);
  Killers killers = {.nearest = enemy == nullptr ? 0 : enemy->owner};
  // All share the credit: one who got none would know that a rival was nearer.
  const auto is_another = [&](const Head& other) {
    return other.owner != 0 && other.owner != killers.nearest && !includes(killers.others, other.owner) &&
           hostile(other);
  };
  while (!killers.others.full()) {
    const Head* other = turn.nearest<Unit>(near, is_another);
    if (other == nullptr) other = turn.nearest<Building>(near, is_another);
    if (other == nullptr) break;
    killers.others.push_back(other->owner);
  }
  return killers;
}

}  // namespace frontier
