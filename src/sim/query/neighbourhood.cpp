#include "sim/query/neighbourhood.h"

#include "sim/query/scan.h"

namespace myriad {
namespace {

constexpr int32_t close_radius = tiles(2);
constexpr int32_t close_cell_shift = tile_shift + 1;
constexpr int32_t wide_cell_shift = tile_shift + 2;
constexpr int32_t whole_area_shift = 30;
constexpr size_t most_in_one_cell = 32;

template <class T>
void grow(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size * 2);
}

bool has_one_owner_in(const RegionState& region, const Bounds& in_reach) {
  return region.sole_owner && std::ranges::all_of(region.neighbours(), [&](const RegionState* other) {
           return other == nullptr || other->sole_owner == region.sole_owner || !other->bounds.overlaps(in_reach);
         });
}

}  // namespace

void Neighbourhood::enter(const RegionState& region, const Bounds& askers, int32_t reach) {
  askers_ = askers;
  region_ = &region;
  reach_ = reach;
  one_owner_ = has_one_owner_in(region, askers.grown(reach));
  kinds_near_ = 0;
  for (const RegionState* other : region.neighbours()) kinds_near_ |= other != nullptr ? other->kinds : 0;
  grids_.resize(region.tables.size());
  for (Grids& grids : grids_) grids.close.built = grids.wide.built = false;
}

detail::Matches Neighbourhood::within(size_t kind, const Head& asker, int32_t radius, bool strangers_only) {
  if ((strangers_only && one_owner_) || (kinds_near_ >> (kind % 64) & 1U) == 0) return {};
  const bool close = radius <= close_radius;
  Grid& grid = close ? grids_[kind].close : grids_[kind].wide;
  if (!grid.built)
    grid.build(*region_, kind, askers_.grown(close ? close_radius : reach_),
               close ? close_cell_shift : wide_cell_shift);
  return grid.scan(asker, radius, strangers_only);
}

detail::Candidate Neighbourhood::find(size_t kind, const Head& asker, Id id) const {
  static constexpr std::array<uint8_t, regions_around> likeliest_first = {4, 1, 3, 5, 7, 0, 2, 6, 8};
  const Bounds in_reach = Bounds{asker.at, asker.at}.grown(reach_);
  for (const size_t side : likeliest_first) {
    const RegionState* region = region_->around[side];
    if (region == nullptr || !region->may_hold(kind) || !region->bounds.overlaps(in_reach)) continue;
    const Rows& rows = region->tables[kind].rows;
    const auto rank = rows.rank_of(id);
    if (!rank) continue;
    const Head& found = rows[*rank];
    return found.gone || !myriad::within(found.at, asker.at, reach_) ? detail::Candidate{}
                                                                     : detail::Candidate{&found, mask_of(side)};
  }
  return {};
}

inline std::optional<int32_t> Neighbourhood::Grid::offset_of(const Head& head) const {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(&head) - reinterpret_cast<uintptr_t>(own_rows_.data());
  return offset < own_rows_.size() ? std::optional(static_cast<int32_t>(offset / alignof(Head))) : std::nullopt;
}

void Neighbourhood::Grid::build(const RegionState& region, size_t kind, const Bounds& area, int32_t cell_shift) {
  const auto width = static_cast<uint32_t>(area.high.x - area.low.x);
  const auto height = static_cast<uint32_t>(area.high.y - area.low.y);
  built = true;
  origin_ = area.low;
  own_rows_ = region.tables[kind].rows.bytes();
  size_t count = 0;
  for (size_t side = 0; side < regions_around; ++side) {
    const RegionState* source = region.around[side];
    if (source == nullptr || !source->may_hold(kind) || !source->bounds.overlaps(area)) continue;
    const Rows& rows = source->tables[kind].rows;
    grow(gathered_, count + rows.size());
    Gathered* const first = gathered_.data() + count;
    Gathered* end = first;
    const Point origin = origin_;
    const std::span<const std::byte> bytes = rows.bytes();
    for (size_t at = 0, stride = rows.stride(); at < bytes.size(); at += stride) {
      const auto* head = reinterpret_cast<const Head*>(&bytes[at]);
      const Point off = head->at - origin;
      // Written first and kept by counting it, because whether it is kept cannot be predicted.
      end->head = head;
      end += static_cast<size_t>(static_cast<uint32_t>(off.x) <= width) &
             static_cast<size_t>(static_cast<uint32_t>(off.y) <= height) & static_cast<size_t>(!head->gone);
    }
    for (Gathered* kept = first; kept != end; ++kept) kept->witness = mask_of(side);
    count += static_cast<size_t>(end - first);
  }

  // A scan takes a few in one pass, which costs less than laying out cells.
  cell_shift_ = count <= most_in_one_cell ? whole_area_shift : cell_shift;
  cells_per_row_ = (width >> cell_shift_) + 1;
  // With an empty row beneath, since a scan takes two at the least.
  const uint32_t cells = cells_per_row_ * ((height >> cell_shift_) + 2);
  // A counting sort. Each cell's count goes two places on, so that placing leaves every start where it belongs.
  cell_starts_.assign(cells + 2, 0);
  for (Gathered& kept : std::span(gathered_).first(count)) {
    const Point off = kept.head->at - area.low;
    kept.cell =
        static_cast<uint32_t>(off.y >> cell_shift_) * cells_per_row_ + static_cast<uint32_t>(off.x >> cell_shift_);
    ++cell_starts_[kept.cell + 2];
  }
  uint32_t total = 0;
  for (uint32_t& start : cell_starts_) start = total += start;
  for (std::vector<int32_t>* column : {&xs_, &ys_, &owners_, &offsets_}) grow(*column, count + scan_padding);
  grow(matches_, count + scan_padding);
  grow(candidates_, count);
  for (size_t i = 0; i < count; ++i) {
    const detail::Candidate candidate = {gathered_[i].head, gathered_[i].witness};
    const uint32_t place = cell_starts_[gathered_[i].cell + 1]++;
    xs_[place] = candidate.head->at.x - origin_.x;
    ys_[place] = candidate.head->at.y - origin_.y;
    owners_[place] = static_cast<int32_t>(candidate.head->owner);
    offsets_[place] = offset_of(*candidate.head).value_or(-1);
    candidates_[place] = candidate;
  }
}

[[gnu::always_inline]] inline detail::Matches Neighbourhood::Grid::scan(const Head& asker, int32_t radius,
                                                                        bool strangers_only) {
  const Point centre = asker.at - origin_;
  const auto cell = [&](int32_t steps) { return static_cast<uint32_t>(steps >> cell_shift_); };
  const uint32_t left = cell(centre.x - radius);
  const uint32_t top = cell(centre.y - radius);
  const Scan request = {
      .xs = xs_.data(),
      .ys = ys_.data(),
      .tags = strangers_only ? owners_.data() : offsets_.data(),
      .first_cell = &cell_starts_[top * cells_per_row_ + left],
      .columns = cell(centre.x + radius) - left + 1,
      // One too many costs less than a loop whose end cannot be predicted.
      .rows = std::max(cell(centre.y + radius) - top + 1, 2U),
      .cells_per_row = cells_per_row_,
      .centre = centre,
      .radius = radius,
      .excluded_tag = strangers_only ? static_cast<int32_t>(asker.owner) : offset_of(asker).value_or(-2)};
  return {{matches_.data(), scan_circle(request, matches_.data())}, candidates_.data()};
}

}  // namespace myriad
