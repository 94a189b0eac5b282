// The player's side. One client's frames from a `battle` that it knows whole are played to the native client and to the
// page's WebAssembly module, and then Chromium opens the real pages.
#include <fmt/core.h>

#include <iterator>
#include <sstream>
#include <stdexcept>

#include "base/files.h"
#include "base/process.h"
#include "base/refusal.h"
#include "base/temporary_folder.h"
#include "client/client.h"
#include "server/worker.h"
#include "sim/game/scripted_players.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

std::vector<double> numbers_from_node(const std::string& script, std::vector<std::string> words, size_t count) {
  words.insert(words.begin(), {"node", MYRIAD_SOURCE_DIR "/bench/" + script});
  Process node(std::move(words), Process::Capture::output);
  std::istringstream printed(node.read_all());
  std::vector<double> numbers(std::istream_iterator<double>(printed), {});
  if (node.wait() != 0 || numbers.size() != count)
    throw Refusal(fmt::format("bench/{} failed; ./run bench client builds what it needs", script));
  return numbers;
}

// The opening and the backfill, then one for each tick. The budget is lifted, so that the backfill ends at once.
std::vector<std::string> frames_of_a_whole_battle(int64_t units, size_t ticks) {
  const std::unique_ptr<Simulation> world = workload("battle", units);
  Worker worker(*world, {.mode = {Fog::open}, .bytes_per_second = 100'000'000});
  std::vector<std::string> frames = {worker.replicator().add_viewer({0, 1}, {})};
  const RegionKey last = region_of(tile_centre(world->terrain().width() - 1, world->terrain().height() - 1));
  std::vector<RegionKey> everywhere;
  for (int32_t y = 0; y <= last.y; ++y) {
    for (int32_t x = 0; x <= last.x; ++x) everywhere.push_back({.y = y, .x = x});
  }
  worker.replicator().set_extra_regions(0, everywhere);
  for (size_t tick = 0; tick < ticks; ++tick) {
    for (const Packet& packet : worker.advance(scripted_inputs(Survey(*world)))) frames.push_back(packet.frame);
  }
  return frames;
}

struct NativePlay {
  double seconds = 0;
  double units_stepped = 0;
};

NativePlay play_natively(std::span<const std::string> frames, size_t untimed) {
  Client replaying({&frontier::game()});
  const auto receive = [&](std::span<const std::string> some) {
    for (const std::string& frame : some) {
      if (!replaying.receive(frame) || replaying.totals().mismatches != 0)
        throw std::runtime_error("the native replica differs from the server");
    }
  };
  receive(frames.first(untimed));
  const double seconds = cpu_seconds_of([&] { receive(frames.subspan(untimed)); });
  return {seconds, static_cast<double>(Survey(replaying.replica()->world()).census().entities)};
}

std::string with_lengths(std::span<const std::string> frames) {
  std::string bytes;
  for (const std::string& frame : frames) {
    const auto size = static_cast<uint32_t>(frame.size());
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(frame);
  }
  return bytes;
}

Case page_of_a_battle(int64_t units, int frames) {
  const std::vector<double> page =
      numbers_from_node("client_page.mjs", {"frontier", std::to_string(units), std::to_string(frames)}, 4);
  return {fmt::format("Frontier, a battle of {}", units),
          {{"units", static_cast<double>(units)},
           {"load_bytes", page[0]},
           {"draw_calls", page[1]},
           {"triangles", page[2]},
           {"units_in_sight", page[3]}}};
}

}  // namespace

Report browser_client(const Options& options) {
  const size_t warm_up = options.brief ? 30 : 100;
  const size_t ticks = options.brief ? 30 : 200;
  const std::vector<std::string> frames = frames_of_a_whole_battle(10'000, warm_up + ticks);
  const TemporaryFolder folder;
  const std::string file = folder.path() / "frames";
  write_file(file, with_lengths(frames));

  const size_t untimed = frames.size() - ticks;
  std::vector<double> native_seconds;
  std::vector<double> wasm_seconds;
  NativePlay native;
  for (int trial = 0; trial < (options.brief ? 1 : 3); ++trial) {
    native = play_natively(frames, untimed);
    native_seconds.push_back(native.seconds);
    wasm_seconds.push_back(numbers_from_node("client_replica.mjs", {file, std::to_string(untimed)}, 1)[0]);
  }
  const double to_ms = 1e3 / static_cast<double>(ticks);
  Report report = {.peer_name = "the native client",
                   .unit = "ms a tick",
                   .ours = median(wasm_seconds) * to_ms,
                   .peer = median(native_seconds) * to_ms,
                   .ratio = median(native_seconds) / median(wasm_seconds),
                   .figures = {{"units_known", native.units_stepped}},
                   .cases = {page_of_a_battle(200, options.brief ? 1 : 20)}};
  if (options.brief) return report;
  report.cases.push_back(page_of_a_battle(10'000, 20));
  report.cases.push_back({"Drift", {{"load_bytes", numbers_from_node("client_page.mjs", {"drift"}, 1)[0]}}});
  return report;
}

}  // namespace myriad::bench
