#include "import/tiled/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "import/tiled/cells.h"
#include "import/tiled/objects.h"

namespace myriad::tiled {
namespace {

// A rectangle of tile ids: a whole layer, or a chunk of an infinite one.
struct Patch {
  const Element* holder;
  int64_t x;
  int64_t y;
  int64_t width;
  int64_t height;
};

struct Layer {
  const Element* element;
  Setting setting;
  std::vector<Patch> patches;
};

template <class Visit>
void for_each_nonempty(const Layer& layer, Visit visit) {
  const std::string_view encoding = layer.element->text("encoding");
  const std::string_view compression = layer.element->text("compression");
  for (const Patch& patch : layer.patches) {
    const auto cells = decode_cells(*patch.holder, encoding, compression, patch.width * patch.height);
    for (int64_t y = 0; y < patch.height; ++y) {
      for (int64_t x = 0; x < patch.width; ++x) {
        if (const uint32_t gid = cells[y * patch.width + x]; gid != 0) visit(patch.x + x, patch.y + y, gid);
      }
    }
  }
}

void check_size(int64_t width, int64_t height, const Element& element) {
  if (std::max(width, height) <= map_limits::side_tiles && width * height <= map_limits::area_tiles) return;
  throw element.refusal(fmt::format("{} x {} tiles is over the limit of {} a side and {} in all", width, height,
                                    map_limits::side_tiles, map_limits::area_tiles));
}

class Reader {
 public:
  Reader(std::string_view text, const std::filesystem::path& path, const LinkedFileReader& read_linked)
      : library_(read_linked, text.size()),
        root_(library_.parse(text, path, "map")),
        infinite_(root_.text("infinite") == "1" || root_.text("infinite") == "true") {}

  MapFile read() {
    file_.format = MapFormat::tiled;
    if (const std::string* orientation = root_.find("orientation")) file_.orientation = *orientation;
    const bool square = file_.orientation == "orthogonal";
    if (!square)
      cannot_play(root_,
                  fmt::format("the orientation is {}; only orthogonal maps can be played", excerpt(file_.orientation)));

    // An infinite map's own size is only what its author began with.
    const int64_t most = infinite_ ? map_limits::coordinate : map_limits::side_tiles;
    declared_.width = static_cast<int32_t>(root_.whole("width", infinite_ ? 0 : 1, most));
    declared_.height = static_cast<int32_t>(root_.whole("height", infinite_ ? 0 : 1, most));
    if (!infinite_) check_size(declared_.width, declared_.height, root_);
    Setting outermost;
    outermost.tile_size.x = static_cast<double>(root_.whole("tilewidth", 1, map_limits::coordinate));
    outermost.tile_size.y = static_cast<double>(root_.whole("tileheight", 1, map_limits::coordinate));
    tilesets_ = library_.tilesets_of(root_);
    gather(root_, outermost);

    Canvas canvas(infinite_ ? painted_area() : declared_,
                  {.ground = traits_of(root_).surface.ground, .blocks = {}, .bridge = {}});
    for (const Layer& layer : layers_) {
      if (layer.element->tag == "layer") {
        lay_tiles(layer, canvas);
      } else if (square) {
        lay_objects(layer, canvas);
      }
    }
    file_.origin_x = canvas.area().x;
    file_.origin_y = canvas.area().y;
    file_.map.terrain = canvas.finish();
    return std::move(file_);
  }

 private:
  void cannot_play(const Element& element, std::string_view cause) {
    if (file_.unplayable.empty()) file_.unplayable = element.refusal(cause).what();
  }

  // Counts every layer's cells before any is decoded, so that an oversized map is refused at once.
  void gather(const Element& group, const Setting& outer) {
    for (const Element& element : group.children) {
      if (element.tag != "group" && element.tag != "layer" && element.tag != "objectgroup") continue;
      library_.inherit(outer.traits.bytes(), element);
      const Setting setting{
          layer_traits(element).over(outer.traits),
          {outer.offset.x + element.coordinate("offsetx"), outer.offset.y + element.coordinate("offsety")},
          outer.tile_size};
      if (element.tag == "group") {
        gather(element, setting);
      } else {
        layers_.push_back(
            {&element, setting, element.tag == "layer" ? patches_of(element, setting) : std::vector<Patch>{}});
      }
    }
  }

  std::vector<Patch> patches_of(const Element& layer, const Setting& setting) {
    std::vector<Patch> patches;
    const auto add = [&](const Element& holder) {
      const auto start = [&](std::string_view axis, double shift) {
        const int64_t at = holder.whole(axis, -map_limits::coordinate, map_limits::coordinate, 0) + std::llround(shift);
        if (std::abs(at) > map_limits::coordinate) {
          throw holder.refusal(fmt::format("moved past the limit of {} tiles from zero", map_limits::coordinate));
        }
        return at;
      };
      const Patch patch{&holder, start("x", setting.offset.x / setting.tile_size.x),
                        start("y", setting.offset.y / setting.tile_size.y),
                        holder.whole("width", 1, map_limits::side_tiles, declared_.width),
                        holder.whole("height", 1, map_limits::side_tiles, declared_.height)};
      if (patch.width * patch.height == 0) throw holder.refusal(fmt::format("this {} has no size", holder.tag));
      check_size(patch.width, patch.height, holder);
      cells_.spend(patch.width * patch.height, holder);
      patches.push_back(patch);
    };
    for (const Element& chunk : layer.children) {
      if (chunk.tag == "chunk") add(chunk);
    }
    const bool has_data = !layer.cells.empty() || !trimmed(layer.text("data")).empty();
    if (has_data || (patches.empty() && !infinite_)) add(layer);
    return patches;
  }

  TileRect painted_area() const {
    int64_t left = INT32_MAX;
    int64_t top = INT32_MAX;
    int64_t right = INT32_MIN;
    int64_t bottom = INT32_MIN;
    for (const Layer& layer : layers_) {
      for_each_nonempty(layer, [&](int64_t x, int64_t y, uint32_t /*gid*/) {
        left = std::min(left, x);
        top = std::min(top, y);
        right = std::max(right, x + 1);
        bottom = std::max(bottom, y + 1);
      });
    }
    const TileRect area = left > right
                              ? TileRect{0, 0, std::max(declared_.width, 1), std::max(declared_.height, 1)}
                              : TileRect{static_cast<int32_t>(left), static_cast<int32_t>(top),
                                         static_cast<int32_t>(right - left), static_cast<int32_t>(bottom - top)};
    check_size(area.width, area.height, root_);
    return area;
  }

  void lay_tiles(const Layer& layer, Canvas& canvas) {
    LayerSummary summary{.name = std::string(layer.element->text("name"))};
    const Traits& shared = layer.setting.traits;
    // Tiles come in runs, so the last one's meaning is kept.
    uint32_t known_gid = 0;
    const Traits* tile = nullptr;
    Surface surface;
    bool marks = false;
    for_each_nonempty(layer, [&](int64_t x, int64_t y, uint32_t gid) {
      summary.flipped += gid > gid_mask ? 1 : 0;
      gid &= gid_mask;
      if (gid == 0) return;
      ++summary.nonempty;
      summary.gid_sum += gid;
      if (gid != known_gid) {
        known_gid = gid;
        tile = &tilesets_.kind_of(gid).traits;
        surface = shared.surface.over(tile->surface);
        marks = is_start_or_resource(shared.marker.empty() ? tile->marker : shared.marker);
      }
      if (surface.matters()) canvas.paint(x, y, surface);
      if (!marks) return;
      library_.inherit(tile->bytes(), *layer.element);
      mark(shared.over(*tile), "", {static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5}, *layer.element,
           canvas.area());
    });
    file_.layers.push_back(std::move(summary));
  }

  void lay_objects(const Layer& layer, Canvas& canvas) {
    for (const Element& element : layer.element->children) {
      if (element.tag != "object") continue;
      const Object object = read_object(element, layer.setting, tilesets_, library_);
      paint_object(object, element, canvas);
      if (!object.traits.marker.empty()) mark(object.traits, object.name, object.centre, element, canvas.area());
    }
  }

  void mark(const Traits& traits, const std::string& name, Spot at, const Element& element, const TileRect& area) {
    markers_.spend(1, element);
    const Spot on_map{at.x - area.x, at.y - area.y};
    if (on_map.x < 0 || on_map.y < 0 || on_map.x > area.width || on_map.y > area.height) {
      if (!is_start_or_resource(traits.marker)) return;
      cannot_play(element, fmt::format("the {} at tile {:.1f}, {:.1f} is off the map; move it or delete it",
                                       traits.marker, at.x, at.y));
      return;
    }
    const auto steps = [](double place, int32_t side) {
      return std::min(static_cast<int32_t>(place * steps_per_tile), tiles(side) - 1);
    };
    file_.map.markers.push_back({traits.marker,
                                 name,
                                 {steps(on_map.x, area.width), steps(on_map.y, area.height)},
                                 {traits.properties.begin(), traits.properties.end()}});
  }

  Library library_;
  Element root_;
  bool infinite_;
  TileRect declared_;
  Tilesets tilesets_;
  std::vector<Layer> layers_;
  Allowance cells_{map_limits::layer_cells, "tiles in all layers together"};
  Allowance markers_{map_limits::markers, "markers"};
  MapFile file_;
};

}  // namespace

MapFile read_map(std::string_view text, const std::filesystem::path& path, const LinkedFileReader& read_linked) {
  return Reader(text, path, read_linked).read();
}

}  // namespace myriad::tiled
