// The tilesets and object templates that a map draws on. Each linked file is read once, and images never.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <string>

#include "import/map_file.h"
#include "import/map_limits.h"
#include "import/tiled/element.h"
#include "import/tiled/traits.h"

namespace myriad::tiled {

struct TileKind {
  Traits traits;
  double width = 0;  // Of its picture, in pixels; zero if unknown.
  double height = 0;
  double anchor_x = 0;  // Where an object's position is on it, from 0 to 1.
  double anchor_y = 1;
};

struct Tileset {
  TileKind usual;
  std::map<uint32_t, TileKind> tiles;
};

// The tilesets of one map or template, by their first id.
class Tilesets {
 public:
  void add(uint32_t first_gid, const Tileset& tileset) { sets_[first_gid] = &tileset; }
  // Ignores the flags. An id in no tileset is a plain tile.
  const TileKind& kind_of(uint32_t gid) const;

 private:
  std::map<uint32_t, const Tileset*> sets_;
};

struct Template {
  Element object;
  Tilesets tilesets;
  int64_t bytes = 0;
};

class Library {
 public:
  Library(const LinkedFileReader& read_linked, size_t map_bytes) : read_linked_(read_linked), bytes_read_(map_bytes) {}

  Element parse(std::string_view text, const std::filesystem::path& path, std::string_view expected_tag);
  // Both results last as long as the library.
  Tilesets tilesets_of(const Element& owner);
  const Template& template_of(const Element& object);

  // Call for whatever is copied from a tileset, tile, layer or template.
  void inherit(int64_t bytes, const Element& heir) { inherited_.spend(bytes, heir); }

 private:
  Element read(const std::filesystem::path& path, const Element& link, std::string_view expected_tag);
  Tileset make_tileset(const Element& element);

  const LinkedFileReader& read_linked_;
  size_t bytes_read_;
  Allowance files_{map_limits::linked_files, "linked files"};
  Allowance values_{map_limits::values, "elements and attributes"};
  Allowance inherited_{map_limits::inherited_bytes, "bytes inherited from tiles and templates"};
  std::deque<Tileset> embedded_;
  std::map<std::filesystem::path, Tileset> linked_;
  std::map<std::filesystem::path, Template> templates_;
};

}  // namespace myriad::tiled
