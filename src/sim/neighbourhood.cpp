#include "sim/neighbourhood.h"

#include "sim/scan.h"

namespace myriad {
namespace {

constexpr int32_t close_radius = tiles(2);
constexpr int32_t close_cell_shift = tile_shift + 1;
constexpr int32_t wide_cell_shift = tile_shift + 2;

template <class T>
void grow(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size * 2);
}

bool has_one_owner_in(const Region& region, const Bounds& in_reach) {
  if (region.owners.size() != 1) return false;
  return std::ranges::all_of(region.neighbours(), [&](const Region* other) {
    return other == nullptr || !other->bounds.overlaps(in_reach) ||
           (other->owners.size() == 1 && other->owners[0].owner == region.owners[0].owner);
  });
}

}  // namespace

void Neighbourhood::enter(const Region& region, const Bounds& askers, int32_t reach) {
  askers_ = askers;
  region_ = &region;
  reach_ = reach;
  one_owner_ = has_one_owner_in(region, askers.grown(reach));
  kinds_near_ = 0;
  for (const Region* other : region.neighbours()) {
    for (size_t kind = 0; other != nullptr && kind < other->tables.size(); ++kind) {
      if (other->tables[kind].rows.size() != 0) kinds_near_ |= uint64_t{1} << (kind % 64);
    }
  }
  grids_.resize(region.tables.size());
  for (Grids& grids : grids_) grids.close.built = grids.wide.built = false;
}

Matches Neighbourhood::within(size_t kind, const Head& asker, int32_t radius, bool strangers_only) {
  if ((strangers_only && one_owner_) || (kinds_near_ >> (kind % 64) & 1U) == 0) return {};
  const bool close = radius <= close_radius;
  Grid& grid = close ? grids_[kind].close : grids_[kind].wide;
  if (!grid.built)
    grid.build(*region_, kind, askers_.grown(close ? close_radius : reach_),
               close ? close_cell_shift : wide_cell_shift);
  return grid.scan(asker.at, radius, strangers_only ? static_cast<int32_t>(asker.owner) : -1);
}

Candidate Neighbourhood::find(size_t kind, const Head& asker, Id id) const {
  static constexpr std::array<uint8_t, regions_around> likeliest_first = {4, 1, 3, 5, 7, 0, 2, 6, 8};
  const Bounds in_reach = Bounds{asker.at, asker.at}.grown(reach_);
  for (const size_t side : likeliest_first) {
    const Region* region = region_->around[side];
    if (region == nullptr || !region->bounds.overlaps(in_reach)) continue;
    const Rows& rows = region->tables[kind].rows;
    const auto rank = rows.rank_of(id);
    if (!rank) continue;
    const Head& found = rows[*rank];
    return found.gone || !myriad::within(found.at, asker.at, reach_) ? Candidate{} : Candidate{&found, mask_of(side)};
  }
  return {};
}

void Neighbourhood::Grid::build(const Region& region, size_t kind, const Bounds& area, int32_t cell_shift) {
  const auto width = static_cast<uint32_t>(area.high.x - area.low.x);
  const auto height = static_cast<uint32_t>(area.high.y - area.low.y);
  built = true;
  origin_ = area.low;
  cell_shift_ = cell_shift;
  cells_per_row_ = (width >> cell_shift) + 1;
  const uint32_t cells = cells_per_row_ * ((height >> cell_shift) + 1);

  size_t count = 0;
  for (size_t side = 0; side < regions_around; ++side) {
    const Region* source = region.around[side];
    if (source == nullptr || !source->bounds.overlaps(area)) continue;
    const Rows& rows = source->tables[kind].rows;
    grow(gathered_, count + rows.size());
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      const Head& head = rows[rank];
      const auto x = static_cast<uint32_t>(head.at.x - origin_.x);
      const auto y = static_cast<uint32_t>(head.at.y - origin_.y);
      // Written first and kept by counting it, because whether it is kept cannot be predicted.
      gathered_[count] = {{&head, mask_of(side)}, (y >> cell_shift) * cells_per_row_ + (x >> cell_shift)};
      count += static_cast<size_t>(x <= width) & static_cast<size_t>(y <= height) & static_cast<size_t>(!head.gone);
    }
  }

  // A counting sort. Each cell's count goes two places on, so that placing leaves every start where it belongs.
  cell_starts_.assign(cells + 2, 0);
  for (size_t i = 0; i < count; ++i) ++cell_starts_[gathered_[i].cell + 2];
  uint32_t total = 0;
  for (uint32_t& start : cell_starts_) start = total += start;
  for (std::vector<int32_t>* column : {&xs_, &ys_, &owners_}) grow(*column, count + scan_padding);
  grow(matches_, count + scan_padding);
  grow(candidates_, count);
  for (size_t i = 0; i < count; ++i) {
    const Candidate candidate = gathered_[i].candidate;
    const uint32_t place = cell_starts_[gathered_[i].cell + 1]++;
    xs_[place] = candidate.head->at.x - origin_.x;
    ys_[place] = candidate.head->at.y - origin_.y;
    owners_[place] = static_cast<int32_t>(candidate.head->owner);
    candidates_[place] = candidate;
  }
}

[[gnu::always_inline]] inline Matches Neighbourhood::Grid::scan(Point centre, int32_t radius, int32_t excluded_owner) {
  centre -= origin_;
  const auto cell = [&](int32_t steps) { return static_cast<uint32_t>(steps >> cell_shift_); };
  const uint32_t left = cell(centre.x - radius);
  const uint32_t top = cell(centre.y - radius);
  const Scan request = {.xs = xs_.data(),
                        .ys = ys_.data(),
                        .owners = owners_.data(),
                        .first_cell = &cell_starts_[top * cells_per_row_ + left],
                        .columns = cell(centre.x + radius) - left + 1,
                        .rows = cell(centre.y + radius) - top + 1,
                        .cells_per_row = cells_per_row_,
                        .centre = centre,
                        .radius = radius,
                        .excluded_owner = excluded_owner};
  return {{matches_.data(), scan_circle(request, matches_.data())}, candidates_.data()};
}

}  // namespace myriad
