#include "terrain/landforms.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "myriad/fixed/random.h"

namespace myriad {
namespace {

constexpr int32_t district_side = tiles(96);
constexpr int32_t district_room = tiles(42);  // From its middle, on each axis.
constexpr int32_t heading_shift = 14;
constexpr int32_t ford_radius = tiles(8);
constexpr int32_t pass_radius = tiles(6);
constexpr std::array<Point, 4> sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

enum class Draw : uint8_t { basin, altitude, gate, lake, plateau, boulders, mass };

Random draws(uint64_t seed, Draw purpose, Point where) { return Random(seed, purpose, where.x, where.y); }

Point scatter(Random& random, int32_t most) {
  const int32_t x = random.between(-most, most);
  return {x, random.between(-most, most)};
}

int32_t district_of(int32_t steps) { return (steps - (steps < 0 ? district_side - 1 : 0)) / district_side; }
Point middle_of(Point district) { return district * district_side + Point{district_side / 2, district_side / 2}; }

// Partly shared with the neighbours, so that there are wet countries and high ones.
int32_t altitude(uint64_t seed, Point district) {
  const auto basin = [&](int32_t shift) {
    return draws(seed, Draw::basin, {(district.x + shift) >> 1, (district.y + shift) >> 1}).between(0, 250);
  };
  return basin(0) + basin(1) + draws(seed, Draw::altitude, district).between(0, 500);
}

bool is_wet(uint64_t seed, Point district) { return altitude(seed, district) < 520; }

std::optional<Point> outflow(uint64_t seed, Point district) {
  if (!is_wet(seed, district)) return std::nullopt;
  std::optional<Point> lowest;
  int32_t least = altitude(seed, district);
  for (const Point side : sides) {
    if (const int32_t there = altitude(seed, district + side); there < least) {
      least = there;
      lowest = side;
    }
  }
  return lowest;
}

// Where a river crosses between two districts, and how wide it is there. Both see the same.
struct Gate {
  Point at;
  Point inward;
  int32_t radius;
};

Gate gate_of(uint64_t seed, Point district, Point side) {
  Random random = draws(seed, Draw::gate, district * 2 + side);
  const Point sideways{std::abs(side.y), std::abs(side.x)};
  const Point at = middle_of(district) + side * (district_side / 2) + sideways * random.between(-tiles(24), tiles(24));
  const Point lean = sideways * (random.between(-tiles(18), tiles(18)) * (side.x + side.y));
  return {at, lean - side * tiles(22), random.between(tiles(5) / 2, tiles(4))};
}

}  // namespace

Landforms::Landforms(uint64_t seed, Point low, Point high) : seed_(seed), low_(low), high_(high) {
  constexpr int32_t margin = Surroundings::sight + ford_radius;
  for (int32_t y = district_of(low.y - margin); y <= district_of(high.y + margin); ++y) {
    for (int32_t x = district_of(low.x - margin); x <= district_of(high.x + margin); ++x) {
      if (is_wet(seed, {x, y})) {
        add_waters({x, y});
      } else if (altitude(seed, {x, y}) > 660) {
        add_plateau({x, y});
      } else {
        add_boulders({x, y});
      }
    }
  }
}

void Landforms::add_waters(Point district) {
  Random random = draws(seed_, Draw::lake, district);
  const Point heart = middle_of(district) + scatter(random, tiles(12));
  const std::optional<Point> out = outflow(seed_, district);
  int32_t rivers = 0;
  std::array<Gate, sides.size()> gates{};
  for (const Point side : sides) {
    if (side == out || outflow(seed_, district + side) == -side) gates[rivers++] = gate_of(seed_, district, side);
  }
  // A lone river passing through takes the middle of its two approaches, so that it has no corner.
  const Point meeting =
      rivers == 2 && out ? (gates[0].at + gates[0].inward + gates[1].at + gates[1].inward) / 2 : heart;
  const int32_t meeting_radius = rivers == 1 && out ? tiles(3) / 2 : tiles(3);

  for (int32_t river = 0; river < rivers; ++river) {
    const Gate& gate = gates[river];
    add(&Surroundings::crossing, gate.at, gate.at, ford_radius);
    constexpr int32_t pieces = 5;
    Point last = gate.at;
    for (int32_t i = 1; i <= pieces; ++i) {
      const Point next =
          gate.at + (gate.inward * (2 * i * (pieces - i)) + (meeting - gate.at) * (i * i)) / (pieces * pieces);
      add(&Surroundings::water, last, next, gate.radius + (meeting_radius - gate.radius) * (i - 1) / (pieces - 1));
      last = next;
    }
  }
  if (!out) {
    add_mass(&Surroundings::water, district, heart, random.between(tiles(13), tiles(28)));
  } else if (rivers > 2 || (rivers == 1 && random.chance(1, 3))) {
    add_mass(&Surroundings::water, district, heart, random.between(tiles(5), tiles(11)));
  }
}

void Landforms::add_plateau(Point district) {
  Random random = draws(seed_, Draw::plateau, district);
  const int32_t radius = random.between(tiles(20), tiles(34));
  const Point heart = middle_of(district) + scatter(random, tiles(38) - radius);
  add_mass(&Surroundings::plateau, district, heart, radius);

  constexpr std::array<Point, 12> bearings{
      {{7, 0}, {6, 3}, {3, 6}, {0, 7}, {-3, 6}, {-6, 3}, {-7, 0}, {-6, -3}, {-3, -6}, {0, -7}, {3, -6}, {6, -3}}};
  const uint32_t passes = radius > tiles(24) ? 3 : 2;
  const uint32_t first = random.below(12);
  for (uint32_t pass = 0; pass < passes; ++pass) {
    const Point step = with_length(bearings[(first + pass * 12 / passes + random.below(2)) % 12], tiles(1));
    // As far as the district's room, beyond which there is no cliff to cut.
    Point end = heart;
    const Point middle = middle_of(district);
    while (std::abs(end.x - middle.x) < district_room && std::abs(end.y - middle.y) < district_room) end += step;
    add(&Surroundings::crossing, heart, end, pass_radius);
  }
}

void Landforms::add_boulders(Point district) {
  Random random = draws(seed_, Draw::boulders, district);
  const Point field = middle_of(district) + scatter(random, tiles(18));
  for (const Point side : sides) {
    if (random.chance(2, 5)) continue;
    const Point at = field + side * tiles(16) + scatter(random, tiles(3));
    const Point end = at + scatter(random, tiles(2));
    add(&Surroundings::boulder, at, end, random.between(tiles(3) / 2, tiles(7) / 2));
  }
}

void Landforms::add_mass(int32_t Surroundings::* kind, Point district, Point heart, int32_t radius) {
  Random random = draws(seed_, Draw::mass, district);
  for (int32_t lobe = 0; lobe < 4; ++lobe) {
    const int32_t size = random.between(radius / 2, radius * 7 / 8);
    const Point wanted = heart + scatter(random, radius) - middle_of(district);
    const int32_t room = district_room - size;
    const Point end = middle_of(district) + Point{std::clamp(wanted.x, -room, room), std::clamp(wanted.y, -room, room)};
    add(kind, heart, end, size);
  }
}

void Landforms::add(int32_t Surroundings::* kind, Point from, Point to, int32_t radius) {
  const int32_t reach = radius + tiles(1) / 2;
  const Point low{std::min(from.x, to.x) - reach, std::min(from.y, to.y) - reach};
  const Point high{std::max(from.x, to.x) + reach, std::max(from.y, to.y) + reach};
  if (!sees(low, high)) return;
  const int32_t span = distance(from, to);
  const Point heading = span == 0 ? Point{1 << heading_shift, 0} : with_length(to - from, 1 << heading_shift);
  strokes_.push_back({kind, from, heading, span, radius, low, high});
}

bool Landforms::sees(Point low, Point high) const {
  return std::max({low.x - high_.x, low.y - high_.y, low_.x - high.x, low_.y - high.y}) <= sight_;
}

void Landforms::focus(const Landforms& wider, Point low, Point high, int32_t sight) {
  low_ = low;
  high_ = high;
  sight_ = sight;
  strokes_.clear();
  for (const Stroke& stroke : wider.strokes_) {
    if (sees(stroke.low, stroke.high)) strokes_.push_back(stroke);
  }
}

Surroundings Landforms::around(Point at) const {
  Surroundings found{sight_, sight_, sight_, sight_};
  for (const Stroke& stroke : strokes_) {
    int32_t& nearest = found.*stroke.kind;
    const int32_t to_beat = nearest + stroke.radius;
    const auto aside = static_cast<int32_t>(std::abs(cross(at - stroke.from, stroke.heading)) >> heading_shift);
    if (aside >= to_beat) continue;
    const auto along = static_cast<int32_t>(dot(at - stroke.from, stroke.heading) >> heading_shift);
    const Point away{along - std::clamp(along, 0, stroke.span), aside};
    if (length_squared(away) >= square(to_beat)) continue;
    // Projecting on its own direction finds the length without a square root.
    const int64_t apart = away.x == 0 ? aside : dot(away, with_length(away, 1 << heading_shift)) >> heading_shift;
    nearest = std::min(nearest, static_cast<int32_t>(apart) - stroke.radius);
  }
  return found;
}

}  // namespace myriad
