// What one player sees in the regions that are streamed to it, kept up to date by looking only where something changed.
// What it reports depends on nothing that the player cannot see, even in its order.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/world/sight_sources.h"
#include "protocol/world/stream.h"
#include "sim/query/survey.h"

namespace myriad {

// Those of the party that are in or beside these regions, which are in ascending order.
protocol::SightSources eyes_around(const World& world, std::span<const Player> party,
                                   std::span<const RegionKey> regions);

// An entity that is in sight, or that the client has yet to be told has left it.
struct Sighted {
  Id id = Id::none;
  protocol::Appearance now;
  bool in_sight = false;
  bool died = false;
  bool striking = false;
  bool near = false;  // Within half the sight of an eye.
  bool stirred = false;

  // The stream's own.
  bool blow_untold = false;
  std::optional<uint32_t> handle;
  uint32_t ticks_owed = 0;
  uint32_t ticks_since_it_moved_off = 0;
  protocol::Appearance told;
};

class Visibility {
 public:
  explicit Visibility(Player player) : player_(player) {}

  // In ascending order.
  void set_regions(std::vector<RegionKey> regions) { regions_ = std::move(regions); }
  // For when looks may have changed though no entity has.
  void look_afresh();
  // Returns the regions that it looked at, in ascending order.
  std::vector<RegionKey> look(const World& world);

  bool is_idle() const { return regions_.empty() && patches_.empty() && sighted_.empty(); }
  std::span<const Player> party() const { return party_; }
  // The first is empty.
  const std::vector<std::string>& names() const { return names_; }
  const Sighted* find(Id id) const;
  // Those that may have changed, in no particular order. The caller takes out, and unmarks, those it is done with.
  std::vector<Sighted*>& stirred() { return stirred_; }
  // Only once it is out of sight.
  void forget(const Sighted& entity) { sighted_.erase(Id(entity.id)); }

 private:
  struct Patch {
    std::optional<uint64_t> stamp;
    std::vector<Sighted*> seen;
  };

  void stir(Sighted& entity);
  void lose_sight_of(Patch& patch);
  void scan(const Survey& survey, const Region& region, protocol::SightSources& eyes, Patch& patch);
  void note(Sighted& entity, const Head& head, const Look& look);
  int32_t number_for(std::string_view name, int32_t last);

  Player player_;
  std::vector<Player> party_;
  std::vector<RegionKey> regions_;
  std::map<RegionKey, Patch> patches_;
  std::unordered_map<Id, Sighted> sighted_;
  std::vector<Sighted*> stirred_;
  std::vector<std::string> names_ = {""};
};

}  // namespace myriad
