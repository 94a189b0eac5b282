#include "cluster/log/sweeper.h"

#include <gtest/gtest.h>

#include "myriad/fixed/random.h"

namespace myriad::cluster {
namespace {

// It packs entries into files as NATS does.
struct FiledStream {
  struct Entry {
    Sweeper::Found found;
    size_t file = 0;
  };

  void append(const std::string& log, size_t bytes) {
    if (last_file_bytes + bytes > Sweeper::most_file_bytes) {
      ++last_file;
      last_file_bytes = 0;
    }
    last_file_bytes += bytes;
    const LogPosition at = entries.size() + 1;
    entries[at] = {{at, log, bytes}, last_file};
  }

  Sweeper::Stream calls() {
    return {[this](LogPosition after) -> std::optional<Sweeper::Found> {
              const std::scoped_lock lock(mutex);
              const auto next = entries.upper_bound(after);
              if (next == entries.end()) return std::nullopt;
              return next->second.found;
            },
            [this](LogPosition at) {
              const std::scoped_lock lock(mutex);
              removed.push_back(entries.extract(at).mapped());
              change.notify_all();
              return true;
            }};
  }

  bool comes_down_to(size_t most_bytes) {
    std::unique_lock lock(mutex);
    return change.wait_for(lock, std::chrono::minutes(1), [&] {
      size_t bytes = 0;
      for (const auto& entry : entries) bytes += entry.second.found.bytes;
      return bytes <= most_bytes;
    });
  }

  std::mutex mutex;
  std::condition_variable change;
  std::map<LogPosition, Entry> entries;
  std::vector<Entry> removed;
  size_t last_file = 0;
  size_t last_file_bytes = 0;
};

TEST(Sweeper, FreesWhatIsDroppedButNeverTouchesAFileWithANeededEntry) {
  constexpr LogPosition end = 590;
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    FiledStream stream;
    const LogPosition kept_for_good = 1 + random.below(end);
    for (LogPosition at = 1; at <= end + 10; ++at) {
      const char* usual = random.chance(1, 2) ? "pieces" : "journal";
      stream.append(at == kept_for_good ? "other" : usual, random.below(most_entry_bytes));
    }
    {
      Sweeper sweeper(stream.calls(), {});
      for (const LogPosition position : {end / 2, end}) {
        for (const char* log : {"pieces", "journal"}) sweeper.drop_before(log, position);
      }
      ASSERT_TRUE(stream.comes_down_to(3 * Sweeper::most_file_bytes + 15 * most_entry_bytes)) << seed;
    }
    for (const FiledStream::Entry& gone : stream.removed) {
      ASSERT_LT(gone.file, stream.entries.at(end).file) << seed;
      ASSERT_NE(gone.file, stream.entries.at(kept_for_good).file) << seed;
    }
  }
}

TEST(Sweeper, ADropWaitsForItsDelay) {
  constexpr std::chrono::milliseconds delay(50);
  FiledStream stream;
  for (int count = 0; count < 40; ++count) stream.append("pieces", most_entry_bytes);
  Sweeper sweeper(stream.calls(), delay);
  const auto dropped_at = std::chrono::steady_clock::now();
  sweeper.drop_before("pieces", 40);
  ASSERT_TRUE(stream.comes_down_to(39 * most_entry_bytes));
  EXPECT_GE(std::chrono::steady_clock::now() - dropped_at, delay);
}

}  // namespace
}  // namespace myriad::cluster
