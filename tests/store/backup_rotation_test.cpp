#include "store/backup/backup_rotation.h"

#include <fmt/core.h>

#include "base/files.h"
#include "store/backup/backup.h"
#include "store/kept_world.h"

namespace myriad {
namespace {

class Rotation : public KeptWorld {
 protected:
  // As if the clock had said this, in the form 20300101-120000.
  void back_up_at(const std::string& time, const Retention& kept = {1000}) {
    std::filesystem::rename(rotate_in(unchecked(), kept, [] {}), backups / ("scheduled-" + time));
  }
  std::filesystem::path unchecked() const {
    return make_backup(backups, unchecked_label, [](const std::filesystem::path&) {});
  }
  // The times of those that a further backup leaves, newest first.
  std::vector<std::string> left_by(const Retention& kept) const {
    const std::filesystem::path newest = rotate_in(unchecked(), kept, [] {});
    const std::vector<std::filesystem::path> left = scheduled_backups(backups);
    EXPECT_EQ(left.at(0), newest);
    std::vector<std::string> times;
    for (size_t i = 1; i < left.size(); ++i) times.push_back(left[i].filename().string().substr(10));
    return times;
  }

  std::filesystem::path backups = folder / "backups";
};

TEST_F(Rotation, KeepsTheLatestAndTheLastOfEachDayAndWeek) {
  for (int day = 1; day <= 31; ++day) {
    for (const int hour : {6, 18}) back_up_at(fmt::format("200101{:02}-{:02}0000", day, hour));
  }
  // The new backup takes one place of each sort. The 28th and the 21st were Sundays.
  EXPECT_EQ(left_by({.latest = 3, .daily = 3, .weekly = 4}),
            (std::vector<std::string>{"20010131-180000", "20010131-060000", "20010130-180000", "20010128-180000",
                                      "20010121-180000"}));
}

TEST_F(Rotation, GoesByTheOrderOfMakingWhateverTheClockSaid) {
  for (const char* time : {"20990101-000000", "20010101-000000", "20990101-010000", "19700101-000100"})
    back_up_at(time);
  EXPECT_EQ(left_by({.latest = 3}), (std::vector<std::string>{"19700101-000100", "20990101-010000"}));
}

TEST_F(Rotation, CountsBackupsWithoutANumberAsOlderAndTouchesNoOthers) {
  for (const char* name :
       {"scheduled-20990101-000000", "scheduled-20990102-000000", "scheduled-keep-me", "manual-20010101-000000"}) {
    std::filesystem::create_directories(backups / name);
  }
  EXPECT_EQ(left_by({.latest = 2}), std::vector<std::string>{"20990102-000000"});
  EXPECT_TRUE(is_there(backups / "scheduled-keep-me"));
  EXPECT_TRUE(is_there(backups / "manual-20010101-000000"));
}

TEST_F(Rotation, ABackupThatFailsItsCheckDisplacesNone) {
  back_up_at("20010101-000000");
  for (int failures = 0; failures < 3; ++failures)
    EXPECT_EQ(refusal_from([&] { rotate_in(unchecked(), {1}, [] { throw Refusal("damaged"); }); }), "damaged");
  EXPECT_EQ(scheduled_backups(backups), std::vector{backups / "scheduled-20010101-000000"});
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(backups), {}), 2);
}

}  // namespace
}  // namespace myriad
