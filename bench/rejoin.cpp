// What it costs to join a match of `battle`, and to seek in its replay, late against early. The fallen are replaced,
// so there are about as many units at both times.
#include <stdexcept>

#include "client/client.h"
#include "client/replica/lockstep/replay_player.h"
#include "server/match/lockstep_simulation.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr int rejoin_trials = 15;

struct AgedMatch {
  AgedMatch(int64_t units, int minutes) : match(workload("battle", units), "", {}) {
    for (int tick = 0; tick < minutes * 60 * match.world().game().ticks_per_second; ++tick) match.step();
  }

  // The server's share and the client's.
  void join() {
    const std::string frame = protocol::snapshot_frame(match.world(), {});
    bytes = frame.size();
    Client client({&match.world().game()});
    if (!client.receive(frame) || Survey(*client.world()).hash() != match.hash())
      throw std::runtime_error("a joiner's copy differs from the server's");
  }

  // Backwards to the end, the middle and the start of the time between two keyframes.
  void seek(ReplayPlayer& replay) const {
    const Tick interval =
        protocol::seconds_between_keyframes * static_cast<Tick>(match.world().game().ticks_per_second);
    for (const Tick back : {Tick{1}, interval / 2, interval - 1}) replay.seek(match.world().tick() - back);
    if (!replay.fault().empty()) throw std::runtime_error(replay.fault());
  }

  LockstepSimulation match;
  size_t bytes = 0;
};

}  // namespace

Report rejoin(const Options& options) {
  const int64_t units = options.brief ? 200 : 1000;
  const int minutes = options.brief ? 3 : 60;
  AgedMatch early(units, 1);
  AgedMatch late(units, minutes);
  const std::array games = {&frontier::game()};
  const std::string file = protocol::write_recording(late.match.finish());
  const std::unique_ptr<ReplayPlayer> replay = std::move(*ReplayPlayer::open(games, *protocol::read_recording(file)));

  const std::vector<double> seconds = interleaved_medians(
      options.brief ? 3 : rejoin_trials,
      {[&] { early.join(); }, [&] { late.join(); }, [&] { early.seek(*replay); }, [&] { late.seek(*replay); }});
  const auto figures_at = [&](const AgedMatch& aged, size_t nth) {
    return Figures{{"entities", static_cast<double>(Survey(aged.match.world()).census().entities)},
                   {"join_ms", seconds[nth] * 1000},
                   {"join_bytes", static_cast<double>(aged.bytes)},
                   {"seek_ms", seconds[2 + nth] * 1000 / 3}};
  };
  return {
      .peer_name = "joining at minute 1",
      .unit = "ms",
      .ours = seconds[1] * 1000,
      .peer = seconds[0] * 1000,
      .ratio = seconds[0] / seconds[1],
      .figures = {{"join_time_late_over_early", seconds[1] / seconds[0]},
                  {"join_bytes_late_over_early", static_cast<double>(late.bytes) / static_cast<double>(early.bytes)},
                  {"seek_time_late_over_early", seconds[3] / seconds[2]},
                  {"replay_bytes", static_cast<double>(file.size())}},
      .cases = {{"minute 1", figures_at(early, 0)}, {"minute " + std::to_string(minutes), figures_at(late, 1)}}};
}

}  // namespace myriad::bench
