#include "cli/tools/map_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/refusal.h"
#include "base/text.h"
#include "cli/figures.h"
#include "import/map_file.h"
#include "import/map_picture.h"

namespace myriad::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string written(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

int64_t open_tiles(const Terrain& terrain) {
  int64_t open = 0;
  for (int32_t y = 0; y < terrain.height(); y += chunk_tiles) {
    for (int32_t x = 0; x < terrain.width(); x += chunk_tiles) {
      for (const uint32_t row : terrain.chunk(chunk_of_tile(x, y)).blocked) open += std::popcount(~row);
    }
  }
  return open;
}

void print_json(const MapFile& file) {
  const Terrain& terrain = file.map.terrain;
  Json info{{"format", file.format == MapFormat::tiled ? "tiled" : "moving-ai"},
            {"width", terrain.width()},
            {"height", terrain.height()},
            {"open", open_tiles(terrain)},
            {"playable", file.unplayable.empty()}};
  if (!file.unplayable.empty()) info["reason"] = file.unplayable;
  if (file.format == MapFormat::tiled) {
    info["orientation"] = file.orientation;
    info["origin"] = {file.origin_x, file.origin_y};
    Json& layers = info["layers"] = Json::array();
    for (const LayerSummary& layer : file.layers) {
      layers.push_back(
          {{"name", layer.name}, {"nonempty", layer.nonempty}, {"flipped", layer.flipped}, {"gid_sum", layer.gid_sum}});
    }
  }
  Json& markers = info["markers"] = Json::array();
  for (const Marker& marker : file.map.markers) {
    markers.push_back({{"type", marker.type},
                       {"name", marker.name},
                       {"at", {in_tiles(marker.at.x), in_tiles(marker.at.y)}},
                       {"properties", Json::object_t(marker.properties.begin(), marker.properties.end())}});
  }
  fmt::print("{}\n", written(info));
}

// The author's text is quoted, so that it cannot steer the terminal.
void print_text(const MapFile& file) {
  const Terrain& terrain = file.map.terrain;
  fmt::print("{} map, {} x {} tiles, {} open\n", file.format == MapFormat::tiled ? "Tiled" : "Moving AI",
             terrain.width(), terrain.height(), open_tiles(terrain));
  if (file.origin_x != 0 || file.origin_y != 0)
    fmt::print("tile 0, 0 is the editor's {}, {}\n", file.origin_x, file.origin_y);
  for (const LayerSummary& layer : file.layers) {
    fmt::print("layer {}: {} tiles, {} flipped, ids sum to {}\n", written(layer.name), layer.nonempty, layer.flipped,
               layer.gid_sum);
  }
  for (const Marker& marker : file.map.markers) {
    fmt::print("marker {} named {} at {}, {}", written(marker.type), written(marker.name), in_tiles(marker.at.x),
               in_tiles(marker.at.y));
    for (const auto& [name, value] : marker.properties) fmt::print(", {} = {}", written(name), written(value));
    fmt::print("\n");
  }
  if (!file.unplayable.empty()) fmt::print("cannot be played: {}\n", file.unplayable);
}

Command info_command() {
  struct Options {
    std::string file;
    bool json = false;
  };
  const auto options = std::make_shared<Options>();
  return {.name = "info",
          .help = "Describe a Tiled or Moving AI map",
          .flags = {{.name = "FILE", .help = "The map", .value = &options->file, .required = true, .is_path = true},
                    json_flag(options->json)},
          .run = [options] {
            (options->json ? print_json : print_text)(read_map_file(options->file));
            return 0;
          }};
}

struct RenderOptions {
  std::string file;
  std::string out;
  std::string seed;
  int64_t x = 0;
  int64_t y = 0;
  std::optional<int64_t> size;
  std::optional<int64_t> scale;
  bool analysis = false;
  bool json = false;
};

Map generated_land(const std::string& seed) {
  const auto number = seed.empty() ? 1 : number_in<uint64_t>(seed);
  if (!number)
    throw Refusal(fmt::format("--seed: found {}, expected a whole number from 0 to {}", excerpt(seed), UINT64_MAX));
  return {Terrain({max_world_tiles, max_world_tiles, true, *number}), {}};
}

int render(const RenderOptions& options) {
  const bool generated = options.file.empty();
  if (!generated && !options.seed.empty()) throw Refusal("--seed: draws generated land, so give either it or a FILE");
  if (std::error_code absent; !generated && std::filesystem::equivalent(options.file, options.out, absent)) {
    throw Refusal(fmt::format("--out: {} is the map itself; choose another name", options.out));
  }
  const Map map = generated ? generated_land(options.seed) : load_map(options.file);
  if (options.x >= map.terrain.width() || options.y >= map.terrain.height()) {
    throw Refusal(fmt::format("--x, --y: {}, {} is outside the map's {} x {} tiles", options.x, options.y,
                              map.terrain.width(), map.terrain.height()));
  }
  const int64_t size = options.size.value_or(generated ? 512 : max_world_tiles);
  const TileRect area{static_cast<int32_t>(options.x), static_cast<int32_t>(options.y),
                      static_cast<int32_t>(std::min(size, map.terrain.width() - options.x)),
                      static_cast<int32_t>(std::min(size, map.terrain.height() - options.y))};
  const auto scale =
      static_cast<int32_t>(options.scale.value_or(std::clamp(1024 / std::max(area.width, area.height), 1, 32)));
  write_file(options.out, draw_map_png(map, area, scale, options.analysis));
  if (options.json) {
    fmt::print("{}\n", written({{"out", options.out}, {"width", area.width * scale}, {"height", area.height * scale}}));
  } else {
    fmt::print("wrote {}: {} x {} pixels\n", options.out, area.width * scale, area.height * scale);
  }
  return 0;
}

Command render_command() {
  const auto options = std::make_shared<RenderOptions>();
  return {
      .name = "render",
      .help = "Draw a map, or generated land, as a PNG",
      .flags =
          {{.name = "FILE", .help = "The map; without one, generated land", .value = &options->file, .is_path = true},
           {.name = "--out",
            .help = "The PNG file to write",
            .value = &options->out,
            .required = true,
            .is_path = true},
           {.name = "--seed", .help = "Of the generated land (default 1)", .value = &options->seed},
           {.name = "--x", .help = "The leftmost tile to draw", .value = &options->x, .most = max_world_tiles - 1},
           {.name = "--y", .help = "The topmost tile to draw", .value = &options->y, .most = max_world_tiles - 1},
           {.name = "--size",
            .help = "Tiles a side (default: the whole file, or 512)",
            .value = &options->size,
            .least = 1,
            .most = most_picture_side},
           {.name = "--scale",
            .help = "Pixels a tile (default: to fill about 1024)",
            .value = &options->scale,
            .least = 1,
            .most = 64},
           {.name = "--analysis",
            .help = "Tint the areas, and draw the chokes between them",
            .value = &options->analysis},
           json_flag(options->json)},
      .run = [options] { return render(*options); }};
}

}  // namespace

Command map_command() {
  return {.name = "map", .help = "Describe and draw maps", .subcommands = {info_command(), render_command()}};
}

}  // namespace myriad::cli
