// Runs one region's rules for one tick. It reads the regions around, and writes only that region's next buffers and
// its own output, so any number of these can run at once.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/tick/entity_turn.h"
#include "sim/tick/geometry.h"
#include "sim/tick/step_output.h"
#include "sim/tick/tick_context.h"

namespace myriad {

class RegionStepper {
 public:
  RegionStepper(const Game& game, const Terrain& terrain, BufferPool& buffer_pool);

  void begin_tick(const TickContext& context);
  // `coming` is the region that it will step next, if that is known.
  void step(RegionState& region, const RegionState* coming);

  StepOutput output;

 private:
  struct SlotMail {
    RegionState::Slot slot;
    Mail mail;
    RegionMask witness = 0;
  };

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
  void add_crossing(const RegionState& from, EntityCopy entity, Id holder = Id::none);

  const Game& game_;
  const Terrain& terrain_;
  BufferPool& buffer_pool_;
  EntityTurn turn_;
  const MailFilter* filter_ = nullptr;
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
