#include <gtest/gtest.h>

#include "import/map_samples.h"

namespace myriad::testing {
namespace {

std::string walls(const std::string& objects) { return "<objectgroup name='Collision'>" + objects + "</objectgroup>"; }

TEST(Tiled, EveryEncodingGivesTheSameTiles) {
  EXPECT_EQ(picture(tmx(2, 2, csv("1,2,\n3,0"))), ".#/~.");
  EXPECT_EQ(picture(tmx(2, 2, "<layer><data><tile gid='1'/><tile gid='2'/><tile gid='3'/><tile/></data></layer>")),
            ".#/~.");
  EXPECT_EQ(picture(tmj(2, 2, R"({"data":[1,2,3,0],"type":"tilelayer"})")), ".#/~.");
  for (const auto& [compression, data] : packed_ids) {
    EXPECT_EQ(picture(tmx(2, 2, base64(compression, "\n  " + data + "\n"))), ".#/~.") << compression;
    std::string layer = R"({"type":"tilelayer","encoding":"base64","compression":")";
    layer.append(compression).append(R"(","data":")").append(data).append("\"}");
    EXPECT_EQ(picture(tmj(2, 2, layer)), ".#/~.") << compression;
  }
}

TEST(Tiled, FlippedTilesAndObjectsMatchTheirUnflippedTwins) {
  for (uint32_t flags = 0; flags < 16; ++flags) {
    const auto id = [&](uint32_t plain) { return std::to_string(flags << 28U | plain); };
    const std::string row = id(1) + "," + id(2) + "," + id(3) + "," + id(4) + ",0,0,0,0";
    const std::string xml = tmx(4, 2,
                                csv(row) + "<objectgroup><object x='10' y='20' gid='" + id(2) +
                                    "'/><object x='30' y='20' gid='" + id(6) + "'/></objectgroup>");
    const std::string json =
        tmj(4, 2,
            R"({"type":"tilelayer","data":[)" + row + R"(]},{"type":"objectgroup","objects":[{"x":10,"y":20,"gid":)" +
                id(2) + R"(},{"x":30,"y":20,"gid":)" + id(6) + "}]}");
    for (const std::string& text : {xml, json}) {
      const MapFile file = parse(text);
      EXPECT_EQ(picture(file.map.terrain), ".#~#/.#..") << text;
      EXPECT_EQ(file.layers.at(0), (LayerSummary{"", 4, flags == 0 ? 0U : 4U, 10}));
      EXPECT_EQ(file.map.markers.at(0).type, "resource");
      EXPECT_EQ(file.map.markers.at(0).at, tile_centre(3, 1));
    }
  }
}

TEST(Tiled, FlippedIdsWrittenAsSignedNumbersAreRead) { EXPECT_EQ(picture(tmx(2, 1, csv("-2147483646,1"))), "#."); }

TEST(Tiled, ACollisionLayerBlocksWhereverItIsAndEvenHidden) {
  const std::string sand =
      "<layer><properties><property name='Ground' value='Sand'/></properties><data encoding='csv'>1,1</data></layer>";
  EXPECT_EQ(picture(tmx(2, 1, csv("1,0", "name='Collision' visible='0'") + sand)), "#:");
}

TEST(Tiled, OnlyABridgeOpensWhatIsBelow) {
  EXPECT_EQ(picture(tmx(4, 1, csv("3,2,3,2") + csv("5,5,1,1"))), "=.~#");
  const std::string harmless =
      "<group><properties><property name='collides' value='false'/></properties>" + csv("2,2,3") + "</group>";
  EXPECT_EQ(picture(tmx(3, 1, csv("2,0,0") + harmless)), "#.=");
}

TEST(Tiled, TheMapsOwnGroundFillsEmptyCells) {
  EXPECT_EQ(picture(tmx(2, 1, "<properties><property name='ground' value='nothing'/></properties>" + csv("0,3"))),
            "X~");
}

TEST(Tiled, GroupOffsetsAddUp) {
  const MapFile file = parse(tmx(3, 2,
                                 "<group offsetx='10'><group offsetx='9' offsety='10'>" + csv("2,0,0,0,0,0") +
                                     "<objectgroup offsetx='1'><object type='start' x='-15' "
                                     "y='-5'><point/></object></objectgroup></group></group>"));
  EXPECT_EQ(picture(file.map.terrain), ".../..#");
  EXPECT_EQ(file.map.markers.at(0).at, tile_centre(0, 0));
}

TEST(Tiled, AnInfiniteMapIsMovedToStartAtZeroWithItsMarkers) {
  const std::string xml = tmx(
      50, 50,
      "<layer><data encoding='csv'><chunk x='-4' y='-2' width='2' height='2'>0,2,0,1</chunk>"
      "<chunk x='-2' y='-2' width='2' height='2'>0,0,3,0</chunk></data></layer><layer><data encoding='csv'/></layer>"
      "<objectgroup><object name='Start 1' x='-25' y='-5'/></objectgroup>",
      "infinite='1'");
  const std::string json = tmj(
      50, 50,
      R"({"type":"tilelayer","chunks":[{"x":-4,"y":-2,"width":2,"height":2,"data":[0,2,0,1]},)"
      R"({"x":-2,"y":-2,"width":2,"height":2,"data":[0,0,3,0]}]},{"type":"tilelayer","chunks":[],"width":0,"height":0},)"
      R"({"type":"objectgroup","objects":[{"name":"Start 1","x":-25,"y":-5,"point":true}]})",
      R"("infinite":true,)");
  for (const std::string& text : {xml, json}) {
    const MapFile file = parse(text);
    EXPECT_EQ(picture(file.map.terrain), "#./.~");
    EXPECT_EQ(std::pair(file.origin_x, file.origin_y), std::pair(-3, -2));
    EXPECT_EQ(file.layers.size(), 2U);
    EXPECT_EQ(file.map.markers.at(0).type, "start");
    EXPECT_EQ(file.map.markers.at(0).at, tile_centre(0, 1));
  }
}

TEST(Tiled, ShapesBlockTheTilesWhoseCentresTheyCover) {
  EXPECT_EQ(picture(tmx(4, 2, walls("<object x='9' y='0' width='22' height='11'/>"))), ".##./....");
  EXPECT_EQ(picture(tmx(3, 3, walls("<object x='20' y='0' width='20' height='10' rotation='90'/>"))), ".#./.#./...");
  EXPECT_EQ(picture(tmx(4, 4, walls("<object width='40' height='40'><ellipse/></object>"))), ".##./####/####/.##.");
  EXPECT_EQ(picture(tmx(3, 3, walls("<object><polygon points='0,0 32,0 0,32'/></object>"))), "###/##./#..");
  EXPECT_EQ(
      picture(tmj(
          3, 3,
          R"({"type":"objectgroup","name":"walls","objects":[{"polygon":[{"x":0,"y":0},{"x":32,"y":0},{"x":0,"y":32}]}]})")),
      "###/##./#..");
  EXPECT_EQ(picture(tmx(2, 1, walls("<object width='20' height='10'><text>note</text></object>"))), "..");
}

TEST(Tiled, ThinWallsAndLinesLeaveNoGaps) {
  EXPECT_EQ(picture(tmx(3, 2, walls("<object x='0' y='11' width='30' height='2'/>"))), ".../###");
  EXPECT_EQ(picture(tmx(3, 3, walls("<object x='5' y='4'><polyline points='0,0 20,20'/></object>"))), "##./.##/..#");
}

TEST(Tiled, LinkedTilesetsWorkInEitherSyntax) {
  const Files files{{"art/a.tsx", "<tileset>" + xml_tiles + "</tileset>"},
                    {"b.tsj", "\xef\xbb\xbf{" + json_tiles + "}\r\n"}};
  const std::string links = "<tileset firstgid='21' source='b.tsj'/><tileset firstgid='11' source='art\\a.tsx'/>";
  EXPECT_EQ(picture(tmx(5, 1, links + csv("12,13,21,23,24")), files), "#~.~#");
  EXPECT_TRUE(refused(tmx(1, 1, links), "m:2: the map needs the tileset b.tsj"));
}

TEST(Tiled, PropertiesOfTheOldJsonFormatAreRead) {
  EXPECT_EQ(picture(R"({"width":3,"height":1,"tilewidth":8,"tileheight":8,
      "tilesets":[{"firstgid":1,"tileproperties":{"1":{"solid":true}},"tiles":{"2":{"type":"water"}}}],
      "layers":[{"type":"tilelayer","data":[0,2,3]},{"type":"tilelayer","data":[1,0,0],"properties":{"ground":"sand"}}]})"),
            ":#~");
}

TEST(Tiled, AnObjectInheritsFromItsTemplateAndTheTemplatesTileset) {
  const Files files{
      {"t/mine.tx",
       "<template><tileset firstgid='100' source='../a.tsx'/><object name='mine' gid='105' width='20' height='20'>"
       "<properties><property name='kind' value='gold'/><property name='rate' "
       "value='1'/></properties></object></template>"},
      {"a.tsx", "<tileset objectalignment='center'>" + xml_tiles + "</tileset>"}};
  const MapFile file = parse(
      tmj(4, 4,
          R"({"type":"objectgroup","objects":[{"template":"t/mine.tx","x":20,"y":30,"properties":[{"name":"rate","value":2}]}]})"),
      files);
  const Marker& marker = file.map.markers.at(0);
  EXPECT_EQ(marker.type, "resource");
  EXPECT_EQ(marker.name, "mine");
  EXPECT_EQ(marker.at, (Point{tiles(2), tiles(3)}));
  EXPECT_EQ(marker.properties, (decltype(marker.properties){{"amount", "500"}, {"kind", "gold"}, {"rate", "2"}}));
}

TEST(Tiled, PaintedResourceTilesBecomeMarkers) {
  const MapFile file = parse(tmx(3, 1, csv("6,1,6")));
  ASSERT_EQ(file.map.markers.size(), 2U);
  EXPECT_EQ(file.map.markers[1].at, tile_centre(2, 0));
}

TEST(Tiled, AStartOffTheMapMakesItUnplayable) {
  EXPECT_EQ(parse(tmx(1, 1, "<objectgroup><object type='start' x='-5' y='5'/></objectgroup>")).unplayable,
            "m:2: the start at tile -0.5, 0.5 is off the map; move it or delete it");
  EXPECT_EQ(parse(tmx(1, 1, "<objectgroup><object type='note' x='-5' y='5'/></objectgroup>")).unplayable, "");
}

TEST(Tiled, NamesSurviveOtherEncodings) {
  EXPECT_EQ(parse(tmx(1, 1, csv("1", "name='For\xeat \x80'"))).layers.at(0).name, "Forêt €");
  std::string wide = "\xff\xfe";
  for (const char letter : tmx(1, 1, csv("1", "name='For\xeat'"))) wide += {letter, '\0'};
  EXPECT_EQ(parse(wide).layers.at(0).name, "Forêt");
}

}  // namespace
}  // namespace myriad::testing
