#include <gtest/gtest.h>
#include <png.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "import/map_limits.h"
#include "import/map_picture.h"
#include "import/map_samples.h"

namespace myriad::testing {
namespace {

class MapOnDisk : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path saved(const std::string& name, const std::string& text) const {
    write_file(folder / name, text);
    return folder / name;
  }

  std::filesystem::path folder = std::filesystem::temp_directory_path() / ("myriad-maps-" + std::to_string(getpid()));
};

TEST_F(MapOnDisk, HowWindowsSavesItChangesNothing) {
  const Files maps{{"A.MAP", "type octile\nheight 2\nwidth 2\nmap\n.@\nW.\n"},
                   {"A.TMX", tmx(2, 2, csv("\n1,2,\n3,0\n"))},
                   {"A.TMJ", tmj(2, 2, "{\"type\":\"tilelayer\",\n\"data\":[1,2,\n3,0]}")}};
  for (const auto& [name, text] : maps) {
    std::string windows = "\xef\xbb\xbf";
    for (const char letter : text + "\n\n \n") windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    EXPECT_EQ(picture(load_map(saved(name, windows)).terrain), ".#/~.") << name;
  }
}

TEST_F(MapOnDisk, OtherOrientationsAreDescribedButNotPlayed) {
  for (const std::string orientation : {"hexagonal", "isometric", "staggered"}) {
    const auto path = saved("a.tmx", tmx(2, 1, csv("1,2"), "orientation='" + orientation + "'"));
    EXPECT_EQ(read_map_file(path).layers.at(0).gid_sum, 3U);
    EXPECT_TRUE(refuses([&] { load_map(path); }, path.string() + ":1: the orientation is \"" + orientation));
  }
}

TEST_F(MapOnDisk, AnOversizedFileIsRefused) {
  const auto path = saved("a.map", "");
  std::filesystem::resize_file(path, map_limits::file_bytes + 1);
  EXPECT_TRUE(refuses([&] { load_map(path); }, path.string() + ": larger than the limit"));
}

TEST_F(MapOnDisk, ATilesetThatIsAPipeIsNotWaitedFor) {
  ASSERT_EQ(mkfifo((folder / "a.tsx").c_str(), S_IRWXU), 0);
  const auto path = saved("a.tmx", tmx(1, 1, "<tileset firstgid='9' source='a.tsx'/>"));
  EXPECT_TRUE(refuses([&] { load_map(path); }, path.string() + ":2: the map needs the tileset"));
}

TEST(MapFile, FourThousandTilesASideLoad) {
  std::string grid = "type octile\nheight 4096\nwidth 4096\nmap\n";
  std::string ids;
  std::string row_of_ids;
  for (int32_t x = 1; x < 4096; ++x) row_of_ids += "1,";
  for (int32_t y = 0; y < 4096; ++y) {
    grid += std::string(4095, '.') + "@\n";
    ids += row_of_ids + "2,\n";
  }
  for (const std::string& text : {grid, tmx(4096, 4096, csv(ids))}) {
    const MapFile file = parse(text);
    EXPECT_FALSE(file.map.terrain.blocked(4094, 4095));
    EXPECT_EQ(file.map.terrain.tile(4095, 4095).ground(), Ground::rock);
  }
}

TEST(MapPicture, ShowsTheChosenTilesAtTheirScale) {
  const Map map = parse("type octile\nheight 1\nwidth 3\nmap\n@W.").map;
  const std::string bytes = draw_map_png(map, {1, 0, 2, 1}, 2);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  ASSERT_NE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()), 0);
  ASSERT_EQ(std::pair(image.width, image.height), std::pair(4U, 2U));
  image.format = PNG_FORMAT_RGB;
  std::array<std::array<uint8_t, 3>, 8> pixels{};
  ASSERT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0);
  EXPECT_GT(pixels[5][2], pixels[5][1]) << "water is blue";
  EXPECT_GT(pixels[6][1], pixels[6][2]) << "grass is green";
  EXPECT_TRUE(refuses([&] { draw_map_png(map, {0, 0, 16384, 16384}, 64); }, "a picture of"));
}

}  // namespace
}  // namespace myriad::testing
