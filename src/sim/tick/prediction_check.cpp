#include "sim/tick/prediction_check.h"

#include <algorithm>
#include <utility>

#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

// What goes to anything else cannot come back to the client's entities but through a witness.
void keep_held_recipients(EntityCopy& entity, const PredictedView& view) {
  std::erase_if(entity.near_messages, [&](const NearMessage& message) { return !view.held_since(message.to); });
}

}  // namespace

void PredictionCheck::begin_tick(const TickContext& context) {
  views_ = context.predicted_views;
  tick_ = context.tick;
  client_.begin_tick({.tick = context.tick,
                      .seed = context.seed,
                      .settings = context.settings,
                      .records = context.records,
                      .atlas = static_cast<const Atlas*>(type_of<Atlas>().blank),
                      .relocations = {}});
}

bool PredictionCheck::enter(RegionState& region) {
  region_ = &region;
  has_entered_ = false;
  clients_.clear();
  for (const OwnerCount& owned : region.owners) {
    const auto found = views_->find(owned.owner);
    if (found == views_->end()) continue;
    for (PredictedView* view : found->second) {
      const GroundWindow* ground = view->ground_in(region.key);
      if (ground == nullptr) continue;
      prefetch_all(*ground);
      clients_.push_back({owned.owner, view, ground, view->lacks_own_near(region.key)});
    }
  }
  region.ground->forget_reads();
  return !clients_.empty();
}

bool PredictionCheck::may_differ(const Client& client, const TrueTurn& turn) const {
  return !turn.mail.empty() || (turn.witnesses & (of_a_stranger | beyond_clients)) != 0 ||
         (client.lacks_own && turn.witnesses != 0) || region_->ground->differs_where_read(*client.ground);
}

bool PredictionCheck::receives(const PredictedView& view, const RegionStepper::SlotMail& entry, Id recipient) const {
  if (!entry.is_near()) return view.is_sent(entry.mail);
  // The client has a near message only if it held both ends when that was sent.
  const auto was_held = [&](Id id) { return view.held_since(id).value_or(tick_) + 1 < tick_; };
  return entry.mail.sender == recipient || (was_held(entry.mail.sender) && was_held(recipient));
}

EntityCopy PredictionCheck::guess_of(const Client& client, const TrueTurn& turn) {
  if (!std::exchange(has_entered_, true)) client_.look_into(*region_);
  std::vector<Mail> inbox;
  for (const RegionStepper::SlotMail& entry : turn.mail) {
    if (receives(*client.view, entry, turn.before.id)) inbox.push_back(entry.mail);
  }
  EntityCopy guess(turn.kind, game_.kinds[turn.kind].stride, turn.before,
                   region_->tables[turn.kind].near_messages_of(turn.before.id));
  std::erase_if(guess.near_messages, [&](const NearMessage& message) { return message.due <= tick_; });
  client_.predict(turn.before, std::move(inbox), *client.view, *client.ground, guess);
  keep_held_recipients(guess, *client.view);
  return guess;
}

void PredictionCheck::check(const TrueTurn& turn, std::vector<Misprediction>& misses) {
  for (const Client& client : clients_) {
    if (client.player != turn.before.owner || !may_differ(client, turn) || !client.view->held_since(turn.before.id))
      continue;
    // The client may run a wake check at any time, so one that may differ is compared on every tick.
    region_->needs_next_tick |= turn.after.idle;
    EntityCopy guess = guess_of(client, turn);
    EntityCopy truth(turn.kind, game_.kinds[turn.kind].stride, turn.after, turn.near_messages);
    keep_held_recipients(truth, *client.view);
    if (turn.relocated || first_difference(game_, guess, truth))
      misses.push_back({client.view, std::move(guess), std::move(truth), turn.relocated});
  }
  region_->ground->forget_reads();
}

}  // namespace myriad
