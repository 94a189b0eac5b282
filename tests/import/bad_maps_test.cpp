#include <gtest/gtest.h>

#include <algorithm>

#include "import/map_samples.h"
#include "myriad/fixed/random.h"

namespace myriad::testing {
namespace {

std::string repeated(const std::string& text, int32_t times) {
  std::string all;
  for (int32_t i = 0; i < times; ++i) all += text;
  return all;
}

const Files linked{{"a.tsx", "<tileset>" + xml_tiles + "</tileset>"},
                   {"a.tx", "<template><object type='start'><ellipse/></object></template>"}};

std::vector<std::string> samples() {
  std::vector<std::string> all{
      "type octile\nheight 2\nwidth 3\nmap\n.T@\nWGO",
      tmx(2, 2,
          "<tileset firstgid='9' source='a.tsx'/><group offsetx='3'>" + csv("1,2,\n3,14") +
              "</group><objectgroup name='walls'>"
              "<object template='a.tx' x='5' y='5' width='9' height='30' rotation='30'/><object gid='6' y='10'/>"
              "<object><polygon points='0,0 32,0 0,32'/></object><object><polyline points='1,1 "
              "15,9'/></object></objectgroup>"),
      tmj(2, 2,
          R"({"type":"tilelayer","chunks":[{"x":-4,"y":-2,"width":2,"height":2,"data":[0,2,6,1]}]},)"
          R"({"type":"objectgroup","name":"walls","objects":[{"x":-35,"polygon":[{"x":0,"y":-9},{"x":9,"y":0}]}]})",
          R"("infinite":true,)")};
  for (const auto& [compression, data] : packed_ids) all.push_back(tmx(2, 2, base64(compression, data)));
  return all;
}

TEST(BadMaps, AFileCutShortAnywhereIsRefusedWithALine) {
  for (const std::string& text : samples()) {
    ASSERT_NO_THROW(parse(text, linked));
    for (size_t length = 1; length < text.size(); ++length) {
      const std::string part = text.substr(0, length);
      const auto lines = std::ranges::count(part.substr(0, length - 1), '\n') + 1;
      ASSERT_TRUE(refused(part, "m:" + std::to_string(lines) + ":", linked)) << part;
    }
  }
}

TEST(BadMaps, PackedDataCutShortAnywhereIsRefused) {
  for (const auto& [compression, data] : packed_ids) {
    for (size_t length = 0; length < data.find_last_not_of('='); ++length) {
      EXPECT_TRUE(refused(tmx(2, 2, base64(compression, data.substr(0, length))), "m:2: ")) << compression << length;
    }
  }
}

TEST(BadMaps, DataMayNotInflatePastItsLayer) {
  for (const std::string compression : {"zlib", "gzip", "zstd"}) {
    EXPECT_TRUE(refused(tmx(3, 1, base64(compression, packed_ids.at(compression))),
                        "m:2: the data inflates past the limit of 3 tiles"));
    EXPECT_TRUE(refused(tmx(5, 1, base64(compression, packed_ids.at(compression))), "m:2: this layer holds 4 tiles"));
  }
}

TEST(BadMaps, ABadValueIsNamedWithItsLine) {
  EXPECT_TRUE(refused(tmx(2, 2, csv("\n1,1,\n1,x\n")), "m:4: found \"x\", expected a tile id"));
  EXPECT_TRUE(refused(tmx(2, 1, csv("1,4294967296")), "m:2: found \"4294967296\""));
  EXPECT_TRUE(refused(tmx(2, 1, csv("1,,1")), "m:2: found \"\""));
  EXPECT_TRUE(refused(tmx(2, 1, csv("1,1,\n1")), "m:3: more than the 2 tiles"));
  EXPECT_TRUE(refused(tmx(2, 2, csv("1,1,1")), "m:2: this layer holds 3 tiles, but its size calls for 4"));
  EXPECT_TRUE(refused(tmj(2, 1, "{\"type\":\"tilelayer\",\"data\":[1,\n1.5\n]}"), "m:3: found \"1.5\""));
  EXPECT_TRUE(refused(tmx(1, 1, base64("lzma", "AAAA")), "m:2: the compression is \"lzma\""));
  EXPECT_TRUE(refused(tmx(1, 1, "<objectgroup>\n<object x='nan'/></objectgroup>"), "m:3: the object's x is \"nan\""));
  EXPECT_TRUE(refused(tmx(1, 1, "<properties><property name='ground' value='lava'/></properties>"),
                      "m:2: the property ground is \"lava\""));
  EXPECT_TRUE(refused(tmj(1, 1, R"({"data":[2]})"), "m:2: the layer's type is \"\""));
  EXPECT_TRUE(
      refused(tmj(1, 1, R"({"type":"objectgroup","objects":[{"x":null}]})"), "m:2: the object's x is \"null\""));
  EXPECT_TRUE(refused("<tileset/>", "m:1: this file holds a \"tileset\", expected a Tiled map"));
  EXPECT_TRUE(refused("{}", "m:1: this map has no width"));
  EXPECT_TRUE(refused(" \r\n", "m: the file is empty"));
}

TEST(BadMaps, EverySizeHasALimit) {
  EXPECT_TRUE(refused(tmx(16385, 1, ""), "m:1: the map's width is \"16385\""));
  EXPECT_TRUE(refused(tmx(16384, 16384, ""), "m:1: 16384 x 16384 tiles is over the limit"));
  EXPECT_TRUE(refused(tmx(4096, 4096, repeated(csv("1"), 17)), "m:2: over the limit of 268435456 tiles in all layers"));
  EXPECT_TRUE(refused(
      tmx(1, 1, "<layer><data encoding='csv'><chunk x='-9000'>1</chunk><chunk x='9000'>1</chunk></data></layer>",
          "infinite='1'"),
      "m:1: 18001 x 1 tiles is over the limit"));
  EXPECT_TRUE(refused(tmx(1, 1, repeated("<group>", 100'000) + repeated("</group>", 100'000)), "m:2: nested deeper"));
  EXPECT_TRUE(refused(tmj(1, 1, repeated("[", 100'000)), "m:2: nested deeper"));
  EXPECT_TRUE(refused(tmx(1, 1, repeated(repeated("<a/>", 1000), 10'001)), "m:1: over the limit of 10000000 tags"));
  EXPECT_TRUE(
      refused("<map width='1' height='1' tilewidth='1' tileheight='1'>\n<objectgroup name='walls'>"
              "<object><polyline points='0,-2e8 2e8,2e8'/></object></objectgroup></map>",
              "m:2: over the limit of 268435456 tiles covered"));
  const Files heavy{{"a.tx", "<template><object unused='" + std::string(1U << 20U, 'x') + "'/></template>"}};
  EXPECT_TRUE(refused(tmx(1, 1, "<objectgroup>" + repeated("<object template='a.tx'/>", 300) + "</objectgroup>"),
                      "m:2: over the limit of 268435456 bytes inherited", heavy));
}

TEST(BadMaps, MutatedFilesAreReadOrRefused) {
  const std::vector<std::string> texts = samples();
  const std::vector<std::string> scraps{"-", "0", "9", "-1", "2147483648", "1e99", ".",  ",",    "\"",
                                        "'", "<", ">", "[",  "{",          "}",    "\n", "\xff", {'\0'}};
  int32_t accepted = 0;
  constexpr int32_t trials = 10'000;
  for (int32_t seed = 0; seed < trials; ++seed) {
    Random random(seed);
    std::string text = texts[random.below(texts.size())];
    for (int32_t edits = random.between(1, 3); edits > 0; --edits) {
      // Half of the edits land on a number, where they get past the syntax.
      size_t at = random.below(text.size());
      if (random.chance(1, 2)) at = std::min(text.find_first_of("0123456789", at), text.size());
      const uint32_t removed = random.below(3);
      text.replace(at, removed, scraps[random.below(scraps.size())]);
    }
    try {
      const MapFile file = parse(text, linked);
      for (const Marker& marker : file.map.markers) ASSERT_TRUE(file.map.terrain.contains(marker.at)) << text;
      ++accepted;
    } catch (const Refusal& refusal) {
      ASSERT_TRUE(std::string(refusal.what()).starts_with("m:")) << refusal.what();
    }
  }
  EXPECT_GT(accepted, trials / 100);
  EXPECT_LT(accepted, trials);
}

}  // namespace
}  // namespace myriad::testing
