// Small maps written in the test, read from memory and shown as text.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "base/refusal.h"
#include "import/map_file.h"

namespace myriad::testing {

using Files = std::map<std::string, std::string>;

inline MapFile parse(const std::string& text, const Files& files = {}) {
  return parse_map_file(text, "m", [&](const std::filesystem::path& path, size_t /*most_bytes*/) {
    const auto found = files.find(path.lexically_normal().string());
    if (found == files.end()) throw Refusal(path.string() + ": no such file");
    return found->second;
  });
}

// Rows joined by '/'.
inline std::string picture(const Terrain& terrain) {
  std::string rows;
  for (int32_t y = 0; y < terrain.height(); ++y) {
    if (y > 0) rows += '/';
    for (int32_t x = 0; x < terrain.width(); ++x)
      rows += ".,:_=???~T^#???X"[static_cast<int32_t>(terrain.tile(x, y).ground())];
  }
  return rows;
}

inline std::string picture(const std::string& text, const Files& files = {}) {
  return picture(parse(text, files).map.terrain);
}

template <class Action>
::testing::AssertionResult refuses(Action action, const std::string& start) {
  try {
    action();
  } catch (const Refusal& refusal) {
    if (std::string(refusal.what()).starts_with(start)) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "refused with: " << refusal.what();
  }
  return ::testing::AssertionFailure() << "accepted";
}

inline ::testing::AssertionResult refused(const std::string& text, const std::string& start, const Files& files = {}) {
  return refuses([&] { parse(text, files); }, start);
}

// Ids: 1 plain, 2 blocks, 3 water, 4 has a collision shape, 5 a bridge, 6 a resource.
inline const std::string xml_tiles =
    R"(<tile id="1"><properties><property name="blocks" type="bool" value="true"/></properties></tile>)"
    R"(<tile id="2" type="water"/><tile id="3"><objectgroup><object x="2" y="2" width="4" height="4"/></objectgroup></tile>)"
    R"(<tile id="4"><properties><property name="bridge" value="true"/></properties></tile>)"
    R"(<tile id="5" class="resource"><properties><property name="amount" value="500"/></properties></tile>)";

inline const std::string json_tiles =
    R"("tiles":[{"id":1,"properties":[{"name":"blocks","type":"bool","value":true}]},)"
    R"({"id":2,"type":"water"},{"id":3,"objectgroup":{"type":"objectgroup","objects":[{"x":2,"y":2,"width":4,"height":4}]}},)"
    R"({"id":4,"properties":[{"name":"bridge","value":true}]},)"
    R"({"id":5,"class":"resource","properties":[{"name":"amount","value":500}]}])";

// In both, tiles are 10 pixels wide and `layers` starts on line 2.
inline std::string tmx(int32_t width, int32_t height, const std::string& layers, const std::string& more = "") {
  return "<map width='" + std::to_string(width) + "' height='" + std::to_string(height) +
         "' tilewidth='10' tileheight='10' " + more + "><tileset firstgid='1'>" + xml_tiles + "</tileset>\n" + layers +
         "</map>";
}

inline std::string tmj(int32_t width, int32_t height, const std::string& layers, const std::string& more = "") {
  return R"({"type":"map","width":)" + std::to_string(width) + R"(,"height":)" + std::to_string(height) +
         R"(,"tilewidth":10,"tileheight":10,)" + more + R"("tilesets":[{"firstgid":1,)" + json_tiles +
         "}],\n\"layers\":[" + layers + "]}";
}

inline std::string csv(const std::string& ids, const std::string& more = "") {
  return "<layer " + more + "><data encoding='csv'>" + ids + "</data></layer>";
}

inline std::string base64(const std::string& compression, const std::string& data) {
  return "<layer><data encoding='base64' compression='" + compression + "'>" + data + "</data></layer>";
}

// The ids 1, 2, 3 and 0, by compression.
inline const Files packed_ids{{"", "AQAAAAIAAAADAAAAAAAAAA=="},
                              {"zlib", "eJxjZGBgYAJiZgYIAAAAUAAH"},
                              {"gzip", "H4sIAAAAAAACA2NkYGBgAmJmBggAALhDZyAQAAAA"},
                              {"zstd", "KLUv/QRYgQAAAQAAAAIAAAADAAAAAAAAANxBag0="}};

}  // namespace myriad::testing
