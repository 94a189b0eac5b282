// Alliances. Either side may offer one, it takes both to make it, and either may end it.
#include "frontier/rules/economy/ledger_turn.h"

namespace frontier {
namespace {

void forget(Players& players, Player player) {
  players.erase_if([&](Player other) { return other == player; });
}

}  // namespace

void LedgerTurn::send(Player to, Envoy::Word word) { turn_.send_far({service_id<Ledger>(to)}, Envoy{word}); }

void LedgerTurn::offer_alliance(Player other) {
  if (other == turn_.player()) return;
  if (includes(ledger_.offers_received, other)) {
    join(other);
    return send(other, Envoy::Word::accept);
  }
  remember(ledger_.offers_made, other);
  send(other, Envoy::Word::offer);
}

void LedgerTurn::hear(Player other, Envoy::Word word) {
  if (word == Envoy::Word::trophy) {
    ++ledger_.tally.destroyed;
  } else if (word == Envoy::Word::end) {
    end_alliance(other);
  } else if (includes(ledger_.realm.allies, other)) {
    return;
  } else if (word == Envoy::Word::offer && !includes(ledger_.offers_made, other)) {
    remember(ledger_.offers_received, other);
  } else if (!ledger_.realm.allies.full() && (word == Envoy::Word::invited || includes(ledger_.offers_made, other))) {
    join(other);
    // Offers that crossed, or one that the other has since forgotten making.
    if (word == Envoy::Word::offer) send(other, Envoy::Word::accept);
  } else {
    end_alliance(other);
    send(other, Envoy::Word::end);
  }
}

void LedgerTurn::join(Player other) {
  end_alliance(other);
  ledger_.realm.allies.push_back(other);
}

void LedgerTurn::end_alliance(Player other) {
  for (Players* players : {&ledger_.realm.allies, &ledger_.offers_made, &ledger_.offers_received})
    forget(*players, other);
}

}  // namespace frontier
