// Everything that Frontier's commanders, stewards and builder do, as duties.
#pragma once

#include <span>
#include <vector>

#include "frontier/ai/realm_brief.h"

namespace frontier {

// "analysis", "economy", "army", "settlement" and "chores".
std::span<const Duty> duties();

// A realm's script. On a client that lacks the ledger, it only keeps the workers at work.
void play_realm(Script& script);
// The builder, and those who have appointed a steward and have not been away so long that their realm rots.
std::vector<Player> stewarded(const Survey& survey);

// The same duties, for a client that keeps a `RealmBrief` of its own. None is due between beats.
bool is_on_a_beat(const Survey& survey, Player player);
std::vector<Value> play_from(const Survey& survey, const RealmBrief& brief);

}  // namespace frontier
