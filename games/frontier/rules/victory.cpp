#include "frontier/rules/victory.h"

#include "frontier/rules/economy/ledger.h"

namespace frontier {
namespace {

// A player whose ledger has had no mail yet is still in.
bool is_out(const Survey& survey, Player player) {
  const auto* ledger = survey.service<Ledger>(player);
  return ledger != nullptr && ledger->defeated;
}

Standing::Fate fate_of(const Survey& survey, Player player) {
  const auto& settings = survey.settings<Settings>();
  const uint8_t team = team_of(settings, player);
  if (team == 0) return Standing::Fate::playing;
  bool friends_left = false;
  bool enemies_left = false;
  bool has_enemies = false;
  for (Player other = 1; other <= settings.teams.size(); ++other) {
    const bool friendly = team_of(settings, other) == team;
    has_enemies |= !friendly;
    (friendly ? friends_left : enemies_left) |= !is_out(survey, other);
  }
  if (!friends_left) return Standing::Fate::lost;
  if (has_enemies && !enemies_left) return Standing::Fate::won;
  const auto countdown = holy_countdown(survey);
  if (!countdown || survey.world().tick() < countdown->ends_at) return Standing::Fate::playing;
  return countdown->team == team ? Standing::Fate::won : Standing::Fate::lost;
}

}  // namespace

std::optional<HolyCountdown> holy_countdown(const Survey& survey) {
  const auto& settings = survey.settings<Settings>();
  if (settings.victory != Victory::holy_sites) return std::nullopt;
  const size_t majority = settings.holy_sites.size() / 2 + 1;
  for (const uint8_t team : settings.teams) {
    std::vector<Tick> held_since;
    for (Player player = 1; player <= settings.teams.size(); ++player) {
      const auto* ledger = survey.service<Ledger>(player);
      if (ledger == nullptr || ledger->defeated || team_of(settings, player) != team) continue;
      for (const HeldSite& site : ledger->sites) held_since.push_back(site.since);
    }
    if (held_since.size() < majority) continue;
    std::ranges::sort(held_since);
    return HolyCountdown{team, held_since[majority - 1] + static_cast<Tick>(settings.realm.hold_ticks)};
  }
  return std::nullopt;
}

Standing standing_of(const Survey& survey, Player player) {
  const auto* ledger = survey.service<Ledger>(player);
  const Tally tally = ledger != nullptr ? ledger->tally : Tally{};
  return {fate_of(survey, player),
          {{"gathered", tally.gathered},
           {"trained", tally.trained},
           {"built", tally.built},
           {"destroyed", tally.destroyed},
           {"lost", tally.units_lost + tally.buildings_lost},
           {"holy_sites", ledger != nullptr ? static_cast<int64_t>(ledger->sites.size()) : 0}}};
}

}  // namespace frontier
