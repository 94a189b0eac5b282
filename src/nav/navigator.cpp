#include "myriad/nav/navigator.h"

#include <algorithm>
#include <array>

#include "nav/mesh_cache.h"
#include "nav/obstacles.h"
#include "nav/route_finder.h"

namespace myriad {
namespace {

int32_t known_size(int32_t size) { return std::clamp(size, 0, max_unit_size); }

}  // namespace

struct Navigator::State {
  State(const Terrain& ground, size_t most_bytes) : terrain(ground), most_mesh_bytes(most_bytes) {}

  void catch_up() {
    if (revision != terrain.revision()) [[unlikely]] {
      note_edits();
    }
  }

  void note_edits() {
    if (const auto changed = terrain.changed_since(revision)) {
      for (const ChunkKey key : *changed) note_edit(key);
    } else {
      obstacles.forget_all();
      for (nav::MeshCache& cache : meshes) cache.forget_all();
    }
    revision = terrain.revision();
  }

  void note_edit(ChunkKey key) {
    obstacles.forget(key);
    for (nav::MeshCache& cache : meshes) cache.note_edit(key);
  }

  size_t mesh_bytes() const {
    size_t bytes = 0;
    for (const nav::MeshCache& cache : meshes) bytes += cache.bytes();
    return bytes;
  }

  // Meshes in recent use are spared, unless they alone would soon fill the cache again.
  void trim() {
    if (mesh_bytes() > most_mesh_bytes) {
      for (nav::MeshCache& cache : meshes) cache.drop_unused();
      if (mesh_bytes() > most_mesh_bytes - most_mesh_bytes / 8) {
        for (nav::MeshCache& cache : meshes) cache.forget_all();
      }
    } else if (mesh_bytes() < bytes_when_aged + most_mesh_bytes / 3) {
      return;
    }
    for (nav::MeshCache& cache : meshes) cache.age();
    bytes_when_aged = mesh_bytes();
  }

  const Terrain& terrain;
  size_t most_mesh_bytes;
  size_t bytes_when_aged = 0;
  uint64_t revision = terrain.revision();
  nav::Obstacles obstacles{terrain};
  std::array<nav::MeshCache, max_unit_size + 1> meshes{
      {{obstacles, 0}, {obstacles, 1}, {obstacles, 2}, {obstacles, 3}}};
  nav::RouteFinder finder{terrain, obstacles};
  nav::MeshSearch preparing;
  std::unique_ptr<Navigator> overlaid;
};

Navigator::Navigator(const Terrain& terrain, size_t most_mesh_bytes)
    : state_(std::make_unique<State>(terrain, most_mesh_bytes)) {}
Navigator::~Navigator() = default;

Route Navigator::find(const RouteRequest& request) {
  state_->catch_up();
  RouteRequest known = request;
  known.size = known_size(request.size);
  Route route = state_->finder.find(known, state_->meshes[known.size]);
  state_->trim();
  return route;
}

bool Navigator::clear_line(Point from, Point to, int32_t size) {
  state_->catch_up();
  return state_->obstacles.clear_line(from, to, footprint_half(known_size(size)));
}

std::optional<Point> Navigator::nearest_fit(Point near, int32_t size, int32_t radius_tiles) {
  state_->catch_up();
  if (state_->obstacles.fits(near, footprint_half(known_size(size)))) return near;
  return state_->obstacles.nearest_cell(near, known_size(size), std::clamp(radius_tiles, 0, most_fit_radius_tiles));
}

Navigator& Navigator::with_overlay(std::span<const ChunkOverlay> overlay) {
  if (!state_->obstacles.has_overlay() && !state_->overlaid) {
    state_->overlaid = std::make_unique<Navigator>(state_->terrain, state_->most_mesh_bytes);
    for (nav::MeshCache& cache : state_->overlaid->state_->meshes) cache.keep_spares();
  }
  Navigator& overlaid = state_->overlaid ? *state_->overlaid : *this;
  for (const ChunkKey key : overlaid.state_->obstacles.set_overlay(overlay)) overlaid.state_->note_edit(key);
  return overlaid;
}

void Navigator::prepare(TileRect area, int32_t size) {
  state_->catch_up();
  const int32_t before = nav::tiles_across(known_size(size));
  const ChunkKey first = chunk_of_tile(std::max(area.x - before, 0), std::max(area.y - before, 0));
  const ChunkKey last = chunk_of_tile(std::min(area.x + area.width, state_->terrain.width()) - 1,
                                      std::min(area.y + area.height, state_->terrain.height()) - 1);
  for (int32_t y = first.y; y <= last.y; ++y) {
    for (int32_t x = first.x; x <= last.x; ++x) {
      nav::ChunkMesh& chunk = state_->meshes[known_size(size)].at({x, y});
      for (uint32_t gate = 0; gate < chunk.gate_count(); ++gate) chunk.crossings(gate, state_->preparing);
      state_->trim();
    }
  }
}

size_t Navigator::mesh_bytes() const { return state_->mesh_bytes(); }

}  // namespace myriad
