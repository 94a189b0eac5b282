// Finds the turns that clients mispredict. Witnesses rule out most of them at no cost. The rest are taken again as the
// client takes them, so that nothing is reported merely because a rule looked at something hidden.
#pragma once

#include <span>
#include <vector>

#include "sim/tick/region_stepper.h"

namespace myriad {

class PredictionCheck {
 public:
  struct TrueTurn {
    size_t kind = 0;
    const Head& before;
    const Head& after;
    std::span<const NearMessage> near_messages;
    std::span<const RegionStepper::SlotMail> mail;
    RegionMask witnesses = 0;
    bool relocated = false;
  };

  PredictionCheck(const Game& game, const Terrain& terrain, BufferPool& buffer_pool)
      : game_(game), client_(game, terrain, buffer_pool) {}

  void begin_tick(const TickContext& context);
  // Call once the region has its ground. False if no client predicts anything there.
  bool enter(RegionState& region);
  // Call after each turn or wake check in that region.
  void check(const TrueTurn& turn, std::vector<Misprediction>& misses);

 private:
  struct Client {
    Player player = 0;
    PredictedView* view = nullptr;
    const GroundWindow* ground = nullptr;
    bool lacks_own = false;
  };

  bool may_differ(const Client& client, const TrueTurn& turn) const;
  bool receives(const PredictedView& view, const RegionStepper::SlotMail& entry, Id recipient) const;
  EntityCopy guess_of(const Client& client, const TrueTurn& turn);

  const Game& game_;
  RegionStepper client_;
  const PredictedViews* views_ = nullptr;
  Tick tick_ = 0;
  RegionState* region_ = nullptr;
  bool has_entered_ = false;
  std::vector<Client> clients_;
};

}  // namespace myriad
