// A world, its replication, and a real client for each of its first players, with no sockets. It counts all that a
// server would write to each: packets, acknowledgements, notices and briefings, with WebSocket framing.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "../tests/support/map_gauge.h"
#include "benchmark.h"
#include "protocol/map/briefing_sender.h"
#include "server/worker.h"

namespace myriad::bench {

class PlayedWorld {
 public:
  // The commands of one player for the coming tick, from what their client holds.
  using Play = std::function<std::vector<Value>(const Survey&, Player)>;
  static std::vector<Value> by_script(const Survey& survey, Player player) { return Script(survey, player).run(); }

  // The players join at once.
  PlayedWorld(std::unique_ptr<Simulation> world, Player players, ReplicationMode mode, Play play = by_script);

  const Simulation& world() const { return *world_; }
  const Client& first_client() const { return seats_.front().client; }
  // In seconds after joining. `on_tick` is called before the first of those ticks, and after each.
  Figures measure(int from, int until, const std::function<void()>& on_tick = {});
  // Plays until every client is in the mode that it will stay in, or for that long. Returns the seconds since joining.
  int join(int most_seconds);

 private:
  struct Seat {
    Client client;
    protocol::BriefingSender briefing = {};
    size_t bytes = 0;
  };

  std::vector<Input> give_orders();
  void advance();
  Figures figures_of_the_picture(const testing::MapGauge& gauge) const;

  std::unique_ptr<Simulation> world_;
  ReplicationMode mode_;
  Play play_;
  Worker worker_;
  std::vector<Seat> seats_;
  int ticks_ = 0;
};

double figure_in(const Figures& figures, std::string_view name);

}  // namespace myriad::bench
