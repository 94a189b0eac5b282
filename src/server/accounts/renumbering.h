// Accounts that were made without the world, as on a server of matches alone, may have numbers that the world uses.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/simulation.h"
#include "store/accounts/account_store.h"

namespace myriad {

// Of a seat, or of anyone who has entered.
Player highest_player_in(const Simulation& world);

// The players from `first` to `last`, whom no account may be.
struct ReservedPlayers {
  explicit ReservedPlayers(const Simulation& world);

  Player first;
  Player last;
};

// Moves each account that has a reserved number, with its tokens and others' blocks of it, to one above `highest`.
// Empty if there is none.
std::vector<AccountChange> renumbering(const std::map<Player, Account>& accounts,
                                       const std::map<std::string, Token>& tokens, ReservedPlayers reserved,
                                       Player highest);

}  // namespace myriad
