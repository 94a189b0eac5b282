#include "myriad/ai/armies.h"

#include <algorithm>
#include <functional>

namespace myriad {

std::vector<Army> merge_armies(std::span<const Band> bands) {
  using Placed = std::pair<Point, uint32_t>;
  std::vector<Placed> placed;
  placed.reserve(bands.size());
  for (uint32_t nth = 0; nth < bands.size(); ++nth)
    placed.emplace_back(Point{bands[nth].at.x >> army_square_shift, bands[nth].at.y >> army_square_shift}, nth);
  std::ranges::sort(placed);

  std::vector<bool> enlisted(bands.size());
  std::vector<Army> armies;
  for (const auto& [first, number] : placed) {
    if (enlisted[number]) continue;
    Army army = {{.units = 0}, {}};
    int64_t sum_x = 0;
    int64_t sum_y = 0;
    for (std::vector<Point> squares = {first}; !squares.empty();) {
      const Point here = squares.back();
      squares.pop_back();
      const auto inside = std::ranges::equal_range(placed, here, {}, &Placed::first);
      if (inside.empty() || enlisted[inside.front().second]) continue;
      for (const Placed& one : inside) {
        const Band& band = bands[one.second];
        enlisted[one.second] = true;
        army.members.push_back(one.second);
        army.strength += band.strength;
        army.units += band.units;
        sum_x += int64_t{band.at.x} * band.units;
        sum_y += int64_t{band.at.y} * band.units;
      }
      for (int32_t side = 0; side < 9; ++side) squares.push_back(here + Point{side % 3 - 1, side / 3 - 1});
    }
    const int64_t units = std::max(army.units, 1U);
    army.at = {static_cast<int32_t>(sum_x / units), static_cast<int32_t>(sum_y / units)};
    armies.push_back(std::move(army));
  }
  std::ranges::stable_sort(armies, std::greater<>(), &Army::strength);
  return armies;
}

}  // namespace myriad
