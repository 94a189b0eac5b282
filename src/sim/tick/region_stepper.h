// Runs one region's rules for one tick. It reads the nine regions around, and writes only that region's next buffers
// and its own output, so any number of these can run at once.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/game/turn.h"
#include "sim/mail/mail_filter.h"
#include "sim/storage/region.h"

namespace myriad {

namespace detail {
inline constinit thread_local Id rule_running = Id::none;
}

// An entity on its way into the region that holds its position.
struct BorderCrossing {
  EntityCopy entity_copy;
  RegionMask witness = beyond_clients;  // Where it came from or was born, as its destination sees that.
  Id holder = Id::none;

  RegionKey home(const Game& game) const { return game.home_of(entity_copy.kind(), entity_copy.head(), holder); }
};

// In no particular order, except that each sender's far messages are together and as sent.
struct StepOutput {
  std::vector<BorderCrossing> crossings;
  std::vector<Whereabouts> departures;
  std::vector<FarMessage> far_messages;
  std::vector<Notice> notices;
  std::vector<Incident> incidents;
  uint64_t deaths = 0;
  uint64_t turns = 0;
};

// `birth` is a near message or a far message whose body is a kind's state.
EntityCopy newborn(const Game& game, Id id, const PendingMessage& birth);

class RegionStepper {
 public:
  RegionStepper(const Game& game, uint64_t seed, const void* settings, const Records& records, const Terrain& terrain);

  void use_settings(const void* settings) {
    turn_.settings_ = settings;
    sky_is_for_ = 0;
  }
  // All four must last until the tick's commit.
  void begin_tick(const Atlas& atlas, std::span<const Relocation> relocations, Tracer* tracer,
                  const MailFilter& filter);
  // `coming` is the region that it will step next, if that is known.
  void step(Region& region, Tick tick, const Region* coming);

  StepOutput output;
  SpareRoom spare_room;

 private:
  struct Delivery {
    Region::Slot slot;
    Mail mail;
    RegionMask witness = 0;
  };

  void gather_mail(const Region& region);
  void find_disturbances(const Region& region);
  // A wake check that found nothing finds nothing again until something within reach changes.
  bool is_disturbed(Point at) const;
  Bounds find_askers(const Region& region) const;
  void look_around(Region& region, const Bounds& askers);
  void step_table(Region& region, size_t kind);
  RegionMask fill_inbox(size_t kind, uint32_t rank);
  bool stays_asleep(const Kind& kind, const Head& before);
  void take_turn(const Kind& kind, const Head& before, Head& after);
  void run_rule(const Kind& kind, Head& after);
  void take_turn_with_mail(const Kind& kind, const Head& before, Head& after);
  void follow_up(const Kind& kind, Head& after);
  void settle_place(const Kind& kind, Head& after);
  void send_away(const Region& from, EntityCopy entity_copy, Id holder = Id::none);

  const Game& game_;
  const Terrain& terrain_;
  Turn turn_;
  const MailFilter* filter_ = nullptr;  // Null unless it has something to do.
  std::vector<Delivery> deliveries_;
  size_t next_delivery_ = 0;
  size_t next_correction_ = 0;
  std::vector<Mail> inbox_;
  std::vector<uint32_t> leavers_;           // Ranks in the table that is being stepped.
  const Relocation* relocation_ = nullptr;  // Of the entity whose turn it is.
  Bounded<Bounds, cells_around> disturbances_;
  Tick sky_is_for_ = 0;
};

}  // namespace myriad
