#include "import/map_picture.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/refusal.h"
#include "myriad/ai/analysis.h"

namespace myriad {
namespace {

using Colour = std::array<uint8_t, 3>;

Colour colour_of(Ground ground) {
  switch (ground) {
    case Ground::grass:
      return {122, 158, 82};
    case Ground::meadow:
      return {104, 154, 76};
    case Ground::sand:
      return {226, 208, 152};
    case Ground::dirt:
    case Ground::ash:
    case Ground::mud:
      return {158, 142, 94};
    case Ground::ford:
    case Ground::ice:
      return {146, 196, 208};
    case Ground::water:
    case Ground::flood:
      return {62, 122, 184};
    case Ground::forest:
      return {40, 88, 50};
    case Ground::cliff:
      return {104, 90, 78};
    case Ground::rock:
      return {100, 100, 106};
    case Ground::nothing:
      break;
  }
  return {16, 16, 20};
}

// Higher ground is paler, and the light comes from the top left.
Colour shaded(const Terrain& terrain, int32_t x, int32_t y) {
  const Tile tile = terrain.tile(x, y);
  const Tile toward_light = terrain.tile(x - 1, y - 1);
  const int32_t rise = toward_light.ground() == Ground::nothing ? 0 : tile.height() - toward_light.height();
  int32_t percent = 92 + tile.height() * 3 + (std::abs(rise) > 1 ? std::clamp(rise, -4, 4) * 7 : 0);
  if (tile.ground() == Ground::forest) percent += static_cast<int32_t>(hash_of(x, y) % 25) - 12;
  Colour colour = colour_of(tile.ground());
  for (uint8_t& part : colour) part = static_cast<uint8_t>(std::min(part * percent / 100, 255));
  return colour;
}

struct Picture {
  int32_t width;
  int32_t height;
  std::vector<Colour> pixels = std::vector<Colour>(static_cast<size_t>(width) * height);

  void square(int32_t left, int32_t top, int32_t side, Colour colour) {
    for (int32_t y = std::max(top, 0); y < std::min(top + side, height); ++y) {
      for (int32_t x = std::max(left, 0); x < std::min(left + side, width); ++x) pixels[y * width + x] = colour;
    }
  }
};

void draw_analysis(Picture& picture, const Terrain& terrain, TileRect area, int32_t scale) {
  const GroundPatch patch = GroundPatch::of(terrain, area, GroundPatch::Buildings::block);
  const Analysis analysis = analyse(patch);
  for (size_t index = 0; index < patch.size(); ++index) {
    if (analysis.area_of[index] < 0) continue;
    uint64_t tint = hash_of(analysis.area_of[index], 1);
    Colour colour{};
    for (uint8_t& part : colour) part = static_cast<uint8_t>(128 + (tint >>= 8U) % 112);
    picture.square(patch.tile_at(index).x * scale, patch.tile_at(index).y * scale, scale, colour);
  }
  const auto dot = [&](Point at, int32_t side, Colour colour) {
    const Point pixel = (at - Point{tiles(area.x), tiles(area.y)}) * scale / steps_per_tile;
    picture.square(pixel.x - side / 2, pixel.y - side / 2, side, colour);
  };
  for (const Choke& choke : analysis.chokes) {
    const auto [from, to] = choke.ends;
    for (Point at = from; at != to; at += at_most(to - at, steps_per_tile / 4))
      dot(at, std::max(scale / 2, 2), {220, 20, 20});
    dot(choke.at, scale + 3, {220, 20, 20});
  }
  for (const LandArea& land : analysis.areas) dot(land.centre, scale + 3, {0, 0, 0});
}

std::string encode(const Picture& picture) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.width;
  image.height = picture.height;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0) {
    throw Refusal(fmt::format("cannot make the picture: {}", image.message));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string draw_map_png(const Map& map, TileRect area, int32_t scale, bool analysed) {
  if (analysed && std::max(area.width, area.height) > most_analysed_side) {
    throw Refusal(fmt::format("--analysis: {} x {} tiles is over the limit of {} a side; lower --size", area.width,
                              area.height, most_analysed_side));
  }
  const int64_t width = int64_t{area.width} * scale;
  const int64_t height = int64_t{area.height} * scale;
  if (std::max(width, height) > most_picture_side || width * height > most_picture_pixels) {
    throw Refusal(
        fmt::format("a picture of {} x {} pixels is over the limit of {} a side and {} in all; lower --scale or --size",
                    width, height, most_picture_side, most_picture_pixels));
  }
  Picture picture{static_cast<int32_t>(width), static_cast<int32_t>(height)};
  for (int32_t y = 0; y < area.height; ++y) {
    for (int32_t x = 0; x < area.width; ++x) {
      picture.square(x * scale, y * scale, scale, shaded(map.terrain, area.x + x, area.y + y));
    }
  }
  if (analysed) draw_analysis(picture, map.terrain, area, scale);
  for (const Marker& marker : map.markers) {
    const int32_t left = (tile_of(marker.at.x) - area.x) * scale;
    const int32_t top = (tile_of(marker.at.y) - area.y) * scale;
    picture.square(left - 1, top - 1, scale + 2, {0, 0, 0});
    picture.square(left, top, scale,
                   marker.type == "start"      ? Colour{235, 60, 50}
                   : marker.type == "resource" ? Colour{255, 214, 40}
                                               : Colour{255, 255, 255});
  }
  return encode(picture);
}

}  // namespace myriad
