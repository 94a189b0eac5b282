// Runs one region's rules for one tick. It reads the regions around, and writes only that region's next buffers and
// its own output, so any number of these can run at once.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/tick/entity_turn.h"
#include "sim/tick/geometry.h"
#include "sim/tick/step_output.h"
#include "sim/tick/tick_context.h"

namespace myriad {

class PredictionCheck;

class RegionStepper {
 public:
  struct SlotMail {
    RegionState::Slot slot;
    Mail mail;
    RegionMask witness = 0;

    bool is_near() const { return (witness & ~beyond_clients) != 0; }
  };

  RegionStepper(const Game& game, const Terrain& terrain, BufferPool& buffer_pool);
  RegionStepper(const RegionStepper&) = delete;
  RegionStepper& operator=(const RegionStepper&) = delete;
  ~RegionStepper();

  void begin_tick(const TickContext& context);
  // `coming` is the region that it will step next, if that is known.
  void step(RegionState& region, const RegionState* coming);

  // Instead of `step`, these take single turns in a region as a client does. They change only `entity`, which starts as
  // a copy of `before` with its timers.
  void look_into(const RegionState& region);
  void predict(const Head& before, std::vector<Mail> inbox, const PredictedView& view, const GroundWindow& ground,
               EntityCopy& entity);

  StepOutput output;

 private:
  template <class Geometry>
  void step_as(RegionState& region, const RegionState* coming);
  template <class Geometry>
  void find_nearby_changes(const RegionState& region);
  // A wake check that found nothing finds nothing again until something within reach changes.
  bool is_near_a_change(Point at) const;
  template <class Geometry>
  void gather_mail(const RegionState& region);
  // Holds every entity that will run a rule or a wake check.
  Bounds active_bounds(const RegionState& region) const;
  void prepare_queries(FlatGeometry geometry, RegionState& region, const Bounds& active);
  void prepare_queries(SpaceGeometry geometry, RegionState& region, const Bounds& active);
  void update_sky();

  template <class Geometry>
  void step_table(RegionState& region, size_t kind);
  RegionMask fill_inbox(size_t kind, uint32_t rank);
  bool stays_asleep(const Kind& kind, const Head& before);
  template <class Geometry>
  void take_turn(const Kind& kind, const Head& before, Head& after);
  void run_rule(const Kind& kind, Head& after);
  void take_turn_with_mail(const Kind& kind, const Head& before, Head& after);
  void follow_up(const Kind& kind, Head& after);
  void update_place(const Kind& kind, Head& after);
  void check_prediction(size_t kind, const Head& before, const Head& after, size_t first_mail);
  void add_crossing(const RegionState& from, EntityCopy entity, Id holder = Id::none);

  const Game& game_;
  const Terrain& terrain_;
  BufferPool& buffer_pool_;
  EntityTurn turn_;
  const MailFilter* filter_ = nullptr;
  std::unique_ptr<PredictionCheck> prediction_check_;  // Null unless clients predict their own entities.
  bool is_predicted_ = false;                          // The region that is being stepped.
  bool sky_is_stale_ = false;
  std::vector<SlotMail> mail_;  // The region's, in the order of its rows.
  size_t next_mail_ = 0;
  size_t next_correction_ = 0;
  std::vector<Mail> inbox_;
  std::vector<uint32_t> leavers_;                 // Ranks in the table that is being stepped.
  const Relocation* relocation_ = nullptr;        // Of the entity whose turn it is.
  Bounded<Bounds, cells_around> nearby_changes_;  // Each grown by the game's reach.
};

}  // namespace myriad
