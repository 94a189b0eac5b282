// What the storage tests share: a folder of their own, and a world of couriers kept in it.
#pragma once

#include <gtest/gtest.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <cstdlib>
#include <sstream>
#include <thread>

#include "store/couriers.h"
#include "store/sqlite/sqlite_store.h"

namespace myriad {

inline uint64_t hash_of_world(const Simulation& world) { return Survey(world).hash(); }

// Of a world that was never stored.
inline uint64_t uninterrupted_hash(Tick tick) {
  static const std::unique_ptr<Simulation> world = couriers::make_world();
  static std::vector<uint64_t> hashes = {hash_of_world(*world)};
  while (world->tick() < tick) {
    world->advance(couriers::inputs_for(world->tick() + 1));
    hashes.push_back(hash_of_world(*world));
  }
  return hashes[tick];
}

inline std::string refusal_from(const std::function<void()>& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return "no refusal";
}

inline void wait_until(const std::function<bool()>& done) {
  while (!done()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

#define EXPECT_SAYS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

class KeptWorld : public ::testing::Test {
 protected:
  KeptWorld() {
    std::string name = ::testing::TempDir() + "myriad-store-XXXXXX";
    folder = mkdtemp(name.data());
    data = folder / "data";
    spdlog::set_default_logger(
        std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_mt>(log)));
  }
  ~KeptWorld() override {
    store.reset();
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("silent"));
    std::filesystem::remove_all(folder);
  }

  // Whatever was open is dropped first, as by a kill.
  Simulation& open(const Game& game = couriers::game()) {
    store.reset();
    const std::array games = {&game};
    store.emplace(data, games, [&] { return NewWorld{couriers::make_world(milestones)}; }, options);
    return store->world();
  }

  void append(std::vector<Input>& inputs) {
    const Tick tick = store->world().tick() + 1;
    for (Input& input : inputs) input.due = tick;
    const std::array requests = {AppliedRequest{.player = 1, .client = 7, .request = tick, .tick = tick}};
    store->append(tick, inputs, requests);
  }

  // As a server does. It does one more piece of the disk's work too, so that a checkpoint spans several ticks.
  // False if the tick could not be made durable.
  bool play_tick(std::vector<Input> inputs) {
    Simulation& world = store->world();
    if (store->durable_through() == world.tick()) append(inputs);
    const auto durable = [&] { return store->durable_through() > world.tick(); };
    if (options.own_thread) wait_until(durable);
    for (int attempt = 0; attempt < 4 && !durable(); ++attempt) store->writer().work();
    if (!durable()) return false;
    acknowledged = world.tick() + 1;
    world.advance(std::move(inputs));
    store->applied(world);
    if (!options.own_thread) store->writer().work();
    return true;
  }

  bool play_to(Tick last) {
    while (store->world().tick() < last) {
      if (!play_tick(couriers::inputs_for(store->world().tick() + 1))) return false;
    }
    return true;
  }

  int64_t ask(std::string_view sql) { return Database(data / world_file_name, Database::Mode::read).integer(sql); }
  void tamper(const std::string& sql) { Database(data / world_file_name).execute(sql); }

  std::filesystem::path folder;
  std::filesystem::path data;
  std::ostringstream log;
  int64_t milestones = 4;
  StoreOptions options = {.checkpoint_ticks = 5, .slice_bytes = 300, .own_thread = false};
  std::optional<SqliteStore> store;
  Tick acknowledged = 0;
  const std::array<const Game*, 1> courier_games = {&couriers::game()};
};

}  // namespace myriad
