// Gateways copy one another's replays.
#include "server/relay/replay_mirror.h"

#include <thread>

#include "match_rig.h"

namespace myriad::testing {
namespace {

protocol::Recording replay_of(int64_t ended_at, size_t bytes) {
  Random random(static_cast<uint64_t>(ended_at));
  protocol::Recording replay = {.header = {.ended_at = ended_at}, .keyframes = {{}}};
  for (size_t nth = 0; nth < bytes; ++nth) replay.keyframes[0].rest.push_back(static_cast<char>(random.below(256)));
  return replay;
}

std::vector<std::string> names_in(RecordingStore& store) {
  std::vector<std::string> names;
  store.browse([&](const std::string& name, const protocol::RecordingHeader& /*header*/, const std::string& source) {
    names.push_back(name + " " + source);
    return true;
  });
  return names;
}

struct TwoGateways {
  // Returns how many bytes of replays were sent.
  size_t exchange(int rounds, uint32_t lost_in_ten = 0) {
    size_t sent = 0;
    for (int round = 0; round < rounds; ++round) {
      clock.time += std::chrono::milliseconds(250);
      for (GatewayId from = 1; from <= 2; ++from) {
        while (stores[from - 1].is_writing()) std::this_thread::yield();
        mirrors[from - 1].poll();
        for (auto& [to, messages] : mirrors[from - 1].take_outgoing()) {
          for (const ReplayMessage& message : messages) {
            sent += message.bytes.size();
            if (!random.chance(lost_in_ten, 10)) mirrors[2 - from].receive(from, message);
          }
        }
      }
    }
    return sent;
  }

  uint64_t room_in_second = UINT32_MAX;
  ScratchFolder folder = {};
  FakeClock clock = {};
  Random random{1};
  std::array<RecordingStore, 2> stores = {RecordingStore({}, ".replay", UINT32_MAX),
                                          RecordingStore(folder.path, ".replay", room_in_second)};
  std::array<ReplayMirror, 2> mirrors = {ReplayMirror(stores[0], clock), ReplayMirror(stores[1], clock)};
};

TEST(ReplayMirror, BothGatewaysGetEveryReplayWholeAndInOrderThoughMessagesAreLost) {
  TwoGateways two;
  two.stores[0].put("a", replay_of(100, 3 * ReplayMirror::part_bytes), "192.0.2.1");
  two.stores[1].put("b", replay_of(200, 2 * ReplayMirror::part_bytes));
  two.stores[0].put("c", replay_of(300, 10));
  two.exchange(400, 2);
  const std::vector<std::string> newest_first = {"c.replay ", "b.replay ", "a.replay 192.0.2.1"};
  for (RecordingStore& store : two.stores) ASSERT_EQ(names_in(store), newest_first);
  for (const char* name : {"a.replay", "b.replay", "c.replay"})
    EXPECT_TRUE(*two.stores[0].fetch(name) == *two.stores[1].fetch(name)) << name;
  EXPECT_EQ(two.exchange(40), 0U);

  RecordingStore restarted(two.folder.path, ".replay", UINT32_MAX);
  EXPECT_EQ(names_in(restarted).back(), "a.replay 192.0.2.1");
}

TEST(ReplayMirror, AFullGatewayKeepsTheNewestAndDoesNotFetchTheRestAgain) {
  TwoGateways two = {.room_in_second = 25'000};
  for (int64_t nth = 1; nth <= 5; ++nth) two.stores[0].put(std::to_string(nth), replay_of(nth, 10'000));
  two.exchange(40);
  EXPECT_EQ(names_in(two.stores[1]), (std::vector<std::string>{"5.replay ", "4.replay "}));
  EXPECT_EQ(two.exchange(40), 0U);
}

TEST(ReplayMirror, ACopyIsKeptOnlyAsAReplayInItsOwnFolder) {
  const ScratchFolder folder;
  RecordingStore store(folder.path / "replays", ".replay", UINT32_MAX);
  const std::string file = protocol::write_recording(replay_of(1, 10));
  for (const char* name : {"../a.replay", "a.db", ""}) store.put_copy({name}, file);
  store.put_copy({"b.replay"}, "no replay");
  EXPECT_TRUE(names_in(store).empty());
}

}  // namespace
}  // namespace myriad::testing
