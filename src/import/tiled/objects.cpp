#include "import/tiled/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.h"
#include "import/tiled/cells.h"

namespace myriad::tiled {
namespace {

// An object's own attributes, and its template's where it has none.
struct Instance {
  const Element& own;
  const Element& model;

  const Element& with(std::string_view name) const { return own.find(name) != nullptr ? own : model; }
  double coordinate(std::string_view name) const { return with(name).coordinate(name); }
  bool is(std::string_view shape) const {
    return own.child(shape) != nullptr || model.child(shape) != nullptr || with(shape).text(shape) == "true";
  }
};

// XML lists the points in one element, and JSON has an element for each.
std::vector<Spot> points_of(const Instance& instance, std::string_view shape) {
  std::vector<Spot> points;
  for (const Element& part : (instance.own.child(shape) != nullptr ? instance.own : instance.model).children) {
    if (part.tag != shape) continue;
    if (part.find("points") == nullptr) points.push_back({part.coordinate("x"), part.coordinate("y")});
    const auto pairs = words_of(part.text("points"), map_limits::values + 1);
    Allowance(map_limits::values, "points in a shape").spend(std::ssize(pairs) + std::ssize(points), part);
    for (const std::string_view pair : pairs) {
      const size_t comma = std::min(pair.find(','), pair.size() - 1);
      const auto x = coordinate_in(pair.substr(0, comma));
      const auto y = coordinate_in(pair.substr(comma + 1));
      if (!x || !y) throw part.refusal(fmt::format("found {}, expected a point such as 16,-8", excerpt(pair)));
      points.push_back({*x, *y});
    }
  }
  return points;
}

Spot middle_of(const std::vector<Spot>& points) {
  if (points.empty()) return {};
  const auto [left, right] = std::ranges::minmax(points, {}, &Spot::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Spot::y);
  return {(left.x + right.x) / 2, (top.y + bottom.y) / 2};
}

// A rectangle, or the ellipse within it.
void shape_box(Spot corner, Spot size, bool round, Spot tile_size, Object& object) {
  const Spot centre{corner.x + size.x / 2, corner.y + size.y / 2};
  object.centre = centre;
  if (round) {
    constexpr int32_t sides = 64;
    for (int32_t i = 0; i < sides; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      object.outline.push_back({centre.x + std::cos(angle) * size.x / 2, centre.y + std::sin(angle) * size.y / 2});
    }
  } else {
    object.outline = {
        corner, {corner.x + size.x, corner.y}, {corner.x + size.x, corner.y + size.y}, {corner.x, corner.y + size.y}};
  }
  if (size.x >= tile_size.x && size.y >= tile_size.y) return;
  const Spot reach{std::max(size.x - tile_size.x, 0.0) / 2, std::max(size.y - tile_size.y, 0.0) / 2};
  object.line = {{centre.x - reach.x, centre.y - reach.y}, {centre.x + reach.x, centre.y + reach.y}};
}

// In pixels from the object's position, before rotation.
void shape(const Instance& instance, const TileKind* tile, Spot tile_size, Object& object) {
  Spot size{instance.coordinate("width"), instance.coordinate("height")};
  if (tile != nullptr) {
    if (size.x == 0) size.x = tile->width > 0 ? tile->width : tile_size.x;
    if (size.y == 0) size.y = tile->height > 0 ? tile->height : tile_size.y;
    shape_box({-size.x * tile->anchor_x, -size.y * tile->anchor_y}, size, false, tile_size, object);
  } else if (instance.is("polygon")) {
    object.outline = points_of(instance, "polygon");
    object.centre = middle_of(object.outline);
  } else if (instance.is("polyline")) {
    object.line = points_of(instance, "polyline");
    object.centre = middle_of(object.line);
  } else if (!instance.is("point")) {
    shape_box({}, size, instance.is("ellipse"), tile_size, object);
  }
}

void place(const Instance& instance, const Setting& setting, Object& object) {
  const Spot origin{instance.coordinate("x") + setting.offset.x, instance.coordinate("y") + setting.offset.y};
  const double angle = std::fmod(instance.coordinate("rotation"), 360) * std::numbers::pi / 180;
  // Rounded so that quarter turns are exact, and no maths library's last digit moves an edge across a tile's centre.
  const auto rounded = [](double value) { return std::round(value * 0x1p30) / 0x1p30; };
  const double cosine = rounded(std::cos(angle));
  const double sine = rounded(std::sin(angle));
  const auto move = [&](Spot& spot) {
    spot = {(origin.x + spot.x * cosine - spot.y * sine) / setting.tile_size.x,
            (origin.y + spot.x * sine + spot.y * cosine) / setting.tile_size.y};
  };
  move(object.centre);
  std::ranges::for_each(object.outline, move);
  std::ranges::for_each(object.line, move);
}

}  // namespace

Object read_object(const Element& element, const Setting& setting, const Tilesets& tilesets, Library& library) {
  const Template* model = element.text("template").empty() ? nullptr : &library.template_of(element);
  const Instance instance{element, model != nullptr ? model->object : element};

  const TileKind* tile = nullptr;
  const Element& with_gid = instance.with("gid");
  if (const std::string* written = with_gid.find("gid")) {
    const auto gid = gid_in(*written);
    if (!gid) throw with_gid.refusal(bad_gid(*written));
    if (*gid != 0) tile = &(model == nullptr || &with_gid == &element ? tilesets : model->tilesets).kind_of(*gid);
  }

  Object object;
  object.name = instance.with("name").text("name");
  object.is_label = instance.is("text");
  library.inherit(setting.traits.bytes() + (tile != nullptr ? tile->traits.bytes() : 0), element);
  object.traits = setting.traits.over(tile != nullptr ? tile->traits : Traits{});
  if (model != nullptr) object.traits = traits_of(model->object).over(std::move(object.traits));
  object.traits = traits_of(element).over(std::move(object.traits));
  if (object.traits.marker.empty()) object.traits.marker = marker_named(object.name);
  shape(instance, tile, setting.tile_size, object);
  place(instance, setting, object);
  return object;
}

void paint_object(const Object& object, const Element& element, Canvas& canvas) {
  const Surface& surface = object.traits.surface;
  if (!surface.matters() || object.is_label) return;
  const bool filled = !object.outline.empty() && canvas.fill(object.outline, surface, element);
  for (size_t i = 0; i + 1 < object.line.size(); ++i)
    canvas.stroke(object.line[i], object.line[i + 1], surface, element);
  if (!filled && object.line.size() < 2) canvas.stroke(object.centre, object.centre, surface, element);
}

}  // namespace myriad::tiled
