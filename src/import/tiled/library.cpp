#include "import/tiled/library.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/text.h"
#include "import/tiled/cells.h"

namespace myriad::tiled {
namespace {

std::filesystem::path linked_path(const Element& link, std::string_view attribute) {
  std::string source(link.text(attribute));
  constexpr size_t longest_path = 4096;
  if (source.size() > longest_path || std::ranges::any_of(source, [](uint8_t letter) { return letter < ' '; })) {
    throw link.refusal(fmt::format("the {} is {}, expected a file's name", attribute, excerpt(source)));
  }
  std::ranges::replace(source, '\\', '/');
  return std::filesystem::path(*link.file).parent_path() / source;
}

int64_t bytes_of(const Element& element) {
  int64_t total = sizeof(Element);
  for (const auto& [name, value] : element.attributes) total += std::ssize(name) + std::ssize(value) + 8;
  for (const Element& child : element.children) total += bytes_of(child);
  return total;
}

}  // namespace

const TileKind& Tilesets::kind_of(uint32_t gid) const {
  static const TileKind plain;
  auto set = sets_.upper_bound(gid & gid_mask);
  if (set == sets_.begin()) return plain;
  --set;
  const auto tile = set->second->tiles.find((gid & gid_mask) - set->first);
  return tile == set->second->tiles.end() ? set->second->usual : tile->second;
}

Element Library::parse(std::string_view text, const std::filesystem::path& path, std::string_view expected_tag) {
  return parse_document(text, path.string(), expected_tag, values_);
}

Element Library::read(const std::filesystem::path& path, const Element& link, std::string_view expected_tag) {
  files_.spend(1, link);
  std::string bytes;
  try {
    bytes = read_linked_(path, map_limits::file_bytes - std::min(bytes_read_, map_limits::file_bytes));
  } catch (const Refusal& refusal) {
    throw link.refusal(fmt::format("the map needs the {} {}", expected_tag, refusal.what()));
  }
  bytes_read_ += bytes.size();
  return parse(plain_text(std::move(bytes)), path, expected_tag);
}

Tileset Library::make_tileset(const Element& element) {
  Tileset tileset;
  TileKind& usual = tileset.usual;
  usual.traits = traits_of(element);
  usual.width = element.coordinate("tilewidth");
  usual.height = element.coordinate("tileheight");
  if (const std::string_view anchor = element.text("objectalignment"); !anchor.empty() && anchor != "unspecified") {
    usual.anchor_x = anchor.ends_with("left") ? 0 : anchor.ends_with("right") ? 1 : 0.5;
    usual.anchor_y = anchor.starts_with("top") ? 0 : anchor.starts_with("bottom") ? 1 : 0.5;
  }
  for (const Element& tile : element.children) {
    if (tile.tag != "tile") continue;
    const auto id = static_cast<uint32_t>(tile.whole("id", 0, gid_mask));
    // The old JSON format describes a tile in two places.
    TileKind& kind = tileset.tiles.try_emplace(id, usual).first->second;
    inherit(kind.traits.bytes(), tile);
    Traits own = traits_of(tile);
    const Element* shapes = tile.child("objectgroup");
    if (shapes != nullptr && shapes->child("object") != nullptr && !own.surface.blocks) own.surface.blocks = true;
    kind.traits = own.over(std::move(kind.traits));
    const Element* image = tile.child("image");
    kind.width = image != nullptr ? image->coordinate("width", kind.width) : tile.coordinate("imagewidth", kind.width);
    kind.height =
        image != nullptr ? image->coordinate("height", kind.height) : tile.coordinate("imageheight", kind.height);
  }
  return tileset;
}

Tilesets Library::tilesets_of(const Element& owner) {
  Tilesets tilesets;
  for (const Element& element : owner.children) {
    if (element.tag != "tileset") continue;
    const auto first_gid = static_cast<uint32_t>(element.whole("firstgid", 1, gid_mask));
    // Names that start with a colon are built into the editor.
    if (element.text("source").empty() || element.text("source").starts_with(":/")) {
      tilesets.add(first_gid, embedded_.emplace_back(make_tileset(element)));
      continue;
    }
    const std::filesystem::path path = linked_path(element, "source");
    if (!linked_.contains(path)) linked_[path] = make_tileset(read(path, element, "tileset"));
    tilesets.add(first_gid, linked_[path]);
  }
  return tilesets;
}

const Template& Library::template_of(const Element& object) {
  const std::filesystem::path path = linked_path(object, "template");
  if (!templates_.contains(path)) {
    const Element root = read(path, object, "template");
    const Element* model = root.child("object");
    if (model == nullptr) throw root.refusal("this template has no object");
    templates_[path] = {*model, tilesets_of(root), bytes_of(*model)};
  }
  inherit(templates_[path].bytes, object);
  return templates_[path];
}

}  // namespace myriad::tiled
