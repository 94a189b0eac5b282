// Writes that race for one place in a log, where the link lets them all in.
#include "cluster/log/durable_log.h"

#include <gtest/gtest.h>

#include "cluster/fake_site.h"

namespace myriad::cluster {
namespace {

// Runs `meanwhile` between the check of the next write and its landing.
class RacingLogs : public FakeLogs {
 public:
  LogResult append(std::string_view log, std::string_view bytes, std::optional<LogPosition> after) override {
    if (!meanwhile) return FakeLogs::append(log, bytes, after);
    std::exchange(meanwhile, nullptr)();
    const LogResult landed = FakeLogs::append(log, bytes, {});
    return std::exchange(loses_answer, false) ? LogResult() : landed;
  }

  std::function<void()> meanwhile;
  bool loses_answer = false;
};

class LogRaces : public ::testing::Test {
 protected:
  LogPosition write(std::string_view text, LogPosition after) {
    return durable_log.append_after("log", text, after).value_or(0);
  }
  std::string all() {
    std::string texts;
    for (LogResult entry; (entry = durable_log.first_after("log", entry.at)).ok();) texts += entry.bytes;
    return texts;
  }

  RacingLogs link;
  DurableLog durable_log{link, [] {}};
};

TEST_F(LogRaces, TheLoserIsToldAndNobodyReadsItsEntry) {
  const LogPosition first = write("a", 0);
  LogPosition won = 0;
  link.meanwhile = [&] { won = write("b", first); };
  EXPECT_EQ(write("x", first), 0U);
  EXPECT_EQ(link.entries["log"].size(), 3U);
  EXPECT_EQ(durable_log.last("log").at, won);
  EXPECT_NE(write("c", won), 0U);
  EXPECT_EQ(all(), "abc");
  EXPECT_EQ(durable_log.last("log").bytes, "c");
}

TEST_F(LogRaces, ALateFounderChangesNothingEvenOnceTheStartIsDropped) {
  link.meanwhile = [&] { durable_log.drop_before("log", write("c", write("b", write("a", 0)))); };
  EXPECT_EQ(write("x", 0), 0U);
  EXPECT_EQ(durable_log.last("log").bytes, "c");
  EXPECT_EQ(all(), "c");
}

TEST_F(LogRaces, AWriteThatIsTriedTwiceStandsOnce) {
  link.meanwhile = [] {};
  link.loses_answer = true;
  const LogPosition first = write("a", 0);
  EXPECT_EQ(link.entries["log"].size(), 2U);
  EXPECT_EQ(first, link.entries["log"].begin()->first);
  EXPECT_NE(write("b", first), 0U);
  EXPECT_EQ(all(), "ab");
}

TEST_F(LogRaces, NothingFollowsAnEntryThatIsNotTheLast) {
  const LogPosition first = write("a", 0);
  const LogPosition second = write("b", first);
  EXPECT_EQ(write("b", first), 0U);
  EXPECT_EQ(write("x", 0), 0U);
  EXPECT_EQ(write("x", second + 5), 0U);
  EXPECT_EQ(link.entries["log"].size(), 2U);
}

}  // namespace
}  // namespace myriad::cluster
