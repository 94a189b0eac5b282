// Containers and inner maps. Places form a tree: the world and its inner maps hold entities, and an entity may hold
// others. These messages change the tree, or say that it has changed. See docs/authors/places.md.
#pragma once

#include <cstdint>
#include <vector>

#include "myriad/sim/mail.h"

namespace myriad {

// How deep containers and inner maps may nest.
inline constexpr size_t deepest_place = 16;
// How many entities one transfer may move.
inline constexpr size_t most_passages = 8;
// An inner map's longest side, in tiles, and how many a world may have.
inline constexpr int32_t widest_inner_map = 128;
inline constexpr size_t most_inner_maps = 4096;

// What a kind's `stowage` says of one entity. Without one, an entity holds nothing and has a bulk of 1.
struct Stowage {
  uint16_t room = 0;
  uint16_t bulk = 1;  // The same whatever is in it.
  // It belongs to the owner of what holds it; inside another chattel, or once put out, to nobody.
  bool chattel = false;
};

// One entity's move, with all that it holds. `from` is its holder, or none; if that is no longer so, it is barred.
struct Passage {
  enum class Way : uint8_t { into, out, onto };

  Way way = Way::into;
  Id what = Id::none;
  Id from = Id::none;
  Id to = Id::none;
  Point at;

  // Into a container.
  static Passage into(Id what, Id from, Id holder) { return {Way::into, what, from, holder, {}}; }
  // To where its outermost holder is. In space it takes that one's position and velocity, and may then change them.
  static Passage out(Id what, Id from) { return {Way::out, what, from, Id::none, {}}; }
  // To a point of the flat world or of an inner map.
  static Passage onto(Id what, Id from, Point at) { return {Way::onto, what, from, Id::none, at}; }

  static void describe(Describe<Passage>& passage);
};

// All of its passages happen on one tick, or none does.
struct Transfer {
  std::vector<Passage> passages;
  Player asker = 0;  // If a command asked for it.

  static void describe(Describe<Transfer>& transfer);
};

// To the entity, and to its old and new holders. The move takes effect at the end of the turn that reads this.
struct Moved {
  Id what = Id::none;
  Id from = Id::none;
  Id to = Id::none;
  Point at;              // Where it will stand, if nothing is to hold it.
  bool evicted = false;  // Its holder died or its map closed.

  static void describe(Describe<Moved>& moved);
};

// To whoever asked for a transfer or a map.
struct Barred {
  enum class Reason : uint8_t { gone, elsewhere, no_such_place, full, cycle, too_deep, no_map };

  Id what = Id::none;
  Reason reason = Reason::gone;

  static void describe(Describe<Barred>& barred);
};

// A map that an entity keeps. It lies in the world's coordinates, south of the world and out of reach of any other.
struct Chart {
  Id keeper = Id::none;
  Point origin;
  int32_t width = 0;  // In its tiles.
  int32_t height = 0;
  int32_t tile_millimetres = 1000;
  Tick closed_at = 0;  // From then on it is being emptied onto `outlet`.
  Point outlet;

  static void describe(Describe<Chart>& chart);
};

// A world's inner maps, in order of origin. No predicting client holds it.
struct Atlas {
  std::vector<Chart> charts;

  // The map that the point is on or just off, or null.
  const Chart* at(Point point) const;
  // The map that an entity keeps, or null.
  const Chart* kept_by(Id keeper) const;
  // For the engine: gives the chart the first free origin. Null if there is none.
  const Chart* add(Chart chart, const Terrain& terrain);

  static void describe(Describe<Atlas>& atlas);
};

// A new inner map, for `Turn::open_map`. Its size is in its own tiles.
struct OpenMap {
  int32_t width = 1;
  int32_t height = 1;
  int32_t tile_millimetres = 1000;
  std::vector<uint8_t> tiles;  // The bits of each `Tile`, row by row.

  static void describe(Describe<OpenMap>& plan);
};

// For `Turn::close_map`.
struct CloseMap {
  bool unless_visited = false;  // Not while anything of a player's stands on it.

  static void describe(Describe<CloseMap>& close);
};

// These two go to the map's keeper.
struct MapOpened : Chart {
  static void describe(Describe<MapOpened>& opened);
};
struct MapClosed {
  static void describe(Describe<MapClosed>& closed);
};

}  // namespace myriad
