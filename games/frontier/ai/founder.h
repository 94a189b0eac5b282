// The builder's service, which raises the towns, roads, camps and lairs of the persistent world. A design says only
// where things stand; what stands there is fixed here, so no design can enrich anyone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontier/rules/settings.h"
#include "myriad/game.h"

namespace frontier {

inline constexpr uint16_t most_settlements = 1024;
inline constexpr size_t most_settlement_plots = 8;
// How far a settlement's heart may be from its site, and its plots and its gate from its heart.
inline constexpr int32_t settlement_radius = tiles(12);

enum class Settlement : uint8_t { town, camp, lair };

constexpr Settlement settlement_at(uint16_t site) { return static_cast<Settlement>(site % 3); }
// The sites lie on a spiral, between the places where newcomers settle.
Point site_centre(const Settings& settings, uint16_t site);

// More open as realms are founded.
size_t sites_in(const World& world);

// Only the builder may.
struct FoundSettlement {
  uint16_t site = 0;
  Point heart;
  Point gate;  // Where its guards stand.
  std::vector<Point> plots;

  void check(Referee& referee) const;
  static void describe(Describe<FoundSettlement>& found);
};

// That command once it is checked.
struct Designed {
  FoundSettlement design;

  static void describe(Describe<Designed>& designed);
};

struct Founder {
  struct Site {
    Tick founded_at = 0;  // Zero if it never was.
    Point heart;
    std::vector<Id> guards;

    static void describe(Describe<Site>& site);
  };

  std::vector<Site> sites;

  void step(ServiceTurn& turn);
  static void describe(Describe<Founder>& founder);
};

// Why nothing may be founded there now, or nothing.
std::string validate_founding(const Survey& survey, uint16_t site);

}  // namespace frontier
