#include "server/sequencer.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace myriad {

Tick Sequencer::submit(std::vector<Input> inputs, std::optional<Receipt> receipt) {
  if (receipt) {
    receipt->first_input = static_cast<uint32_t>(open_.inputs.size());
    receipt->inputs = static_cast<uint32_t>(inputs.size());
    open_.receipts.push_back(*receipt);
  }
  std::ranges::move(inputs, std::back_inserter(open_.inputs));
  return open_.tick;
}

void Sequencer::seal(bool is_unobserved) {
  for (Input& input : open_.inputs) input.due = open_.tick;
  std::vector<AppliedRequest> requests;
  for (const Receipt& receipt : open_.receipts) {
    if (receipt.client != 0) requests.push_back({receipt.player, receipt.client, receipt.request, open_.tick});
  }
  is_deferred_ = is_unobserved && journal_.defer(open_.tick, open_.inputs);
  if (!is_deferred_) journal_.append(open_.tick, open_.inputs, requests);
  sealed_ = std::exchange(open_, {.tick = open_.tick + 1});
}

std::optional<SealedTick> Sequencer::take_durable() {
  if (!sealed_ || (!is_deferred_ && journal_.durable_through() < sealed_->tick)) return std::nullopt;
  return std::exchange(sealed_, std::nullopt);
}

}  // namespace myriad
