// `battle` with ten clients, each with a full replica and playing its own army. The units that the first of them
// knows on every tick are then given to @colyseus/schema. Both sides are charged for WebSocket framing.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <stdexcept>

#include "client/client.h"
#include "frontier/rules/unit.h"
#include "import/files.h"
#include "import/refusal.h"
#include "import/text.h"
#include "node_peer.h"
#include "protocol/frames.h"
#include "server/worker.h"
#include "sim/referee.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

size_t framed(size_t payload) { return payload + (payload < 126 ? 2 : payload < 65536 ? 4 : 10); }

// One line: for each unit, a short id that stands for its own, then its type, owner, health, position and order.
std::string view_line(const World& world, std::map<Id, size_t>& short_ids) {
  const auto short_id = [&](Id id) {
    return id == Id::none ? 0 : short_ids.try_emplace(id, short_ids.size() + 1).first->second;
  };
  std::string line;
  for (const Region* region : world.regions().all()) {
    Survey::each_in(*region, [&](Found found) {
      if (found.kind != detail::number_of<frontier::Unit>) return;
      const frontier::Unit& unit = static_cast<const Entity<frontier::Unit>*>(found.head)->state;
      line += fmt::format("{} {} {} {} {} {} {} {} {} {} ", short_id(found.head->id), unit.type, found.head->owner,
                          unit.health, found.head->at.x, found.head->at.y, static_cast<int>(unit.order), unit.goal.x,
                          unit.goal.y, short_id(unit.subject));
    });
  }
  return line + "\n";
}

struct Measured {
  double bytes_per_second = 0;  // The mean over the clients.
  double first_client_bytes_per_second = 0;
  Figures figures;
  std::string views;
};

Measured measure_battle(int64_t units, int warm_up, int ticks, int ticks_before_joining = 0,
                        const std::string& seed = "") {
  const std::unique_ptr<World> world = workload("battle", units, seed);
  play(*world, ticks_before_joining);
  const Game& game = world->game();
  Worker worker(*world);
  std::vector<Client> clients;
  for (Player player = 1; player <= world->charter().seats.open; ++player) {
    clients.emplace_back(std::vector{&game}).receive(worker.add_viewer(player - 1, player));
  }
  std::vector<size_t> bytes(clients.size());
  Delivery::Totals warm;
  std::map<Id, size_t> short_ids;
  Measured measured;
  uint64_t known = 0;
  for (int tick = -warm_up; tick < ticks; ++tick) {
    if (tick == 0) {
      std::ranges::fill(bytes, 0);
      warm = worker.delivery().totals();
    }
    std::vector<Input> inputs;
    for (Player player = 1; player <= clients.size(); ++player) {
      const Replica& replica = *clients[player - 1].replica();
      const std::unique_ptr<World> streamed = replica.streamed().own_entities();
      const Survey own_view = streamed ? Survey({&replica.world(), streamed.get()}) : Survey(replica.world());
      for (const Value& command : Script(own_view, player).run()) {
        auto checked = check_command(Survey(*world), player, command);
        if (checked) std::ranges::move(*checked, std::back_inserter(inputs));
        bytes[player - 1] +=
            framed(protocol::reply_frame(game, {world->tick(), Value::of(protocol::Accepted{world->tick()})}).size());
      }
      if (tick >= 0) known += Survey(replica.world()).census().entities + replica.streamed().size();
    }
    for (const Packet& packet : worker.advance(std::move(inputs))) {
      Client& client = clients[packet.viewer];
      if (!client.receive(packet.frame) || client.totals().mismatches != 0)
        throw std::runtime_error("a replica differs from the server");
      bytes[packet.viewer] += framed(packet.frame.size());
    }
    for (const Notice& notice : world->notices())
      bytes[notice.player - 1] += framed(protocol::reply_frame(game, {0, notice.body}).size());
    if (tick >= -1) measured.views += view_line(clients.front().replica()->world(), short_ids);
  }

  const double seconds = static_cast<double>(ticks) / game.ticks_per_second;
  const auto count = static_cast<double>(clients.size());
  const auto rate = [&](uint64_t bits, uint64_t bits_before) {
    return static_cast<double>(bits - bits_before) / 8 / seconds / count;
  };
  for (const size_t sent : bytes) measured.bytes_per_second += static_cast<double>(sent) / seconds / count;
  measured.first_client_bytes_per_second = static_cast<double>(bytes.front()) / seconds;
  const Delivery::Totals& totals = worker.delivery().totals();
  measured.figures = {{"mean_client_bytes_s", measured.bytes_per_second},
                      {"busiest_client_bytes_s", static_cast<double>(std::ranges::max(bytes)) / seconds},
                      {"units_known", static_cast<double>(known) / ticks / count},
                      {"messages_bytes_s", rate(totals.segment_bits.letters, warm.segment_bits.letters)},
                      {"corrections_bytes_s", rate(totals.segment_bits.corrections, warm.segment_bits.corrections)},
                      {"entries_bytes_s", rate(totals.segment_bits.arrivals, warm.segment_bits.arrivals)},
                      {"views_bytes_s", rate(totals.view_bits, warm.view_bits)},
                      {"streamed_bytes_s", rate(totals.stream_bits, warm.stream_bits)},
                      {"regions_shed", static_cast<double>(totals.regions_shed - warm.regions_shed)}};
  return measured;
}

}  // namespace

Report bandwidth(const Options& options) {
  Measured battle = measure_battle(1000, 100, options.brief ? 50 : 1200);
  const auto [with_positions, orders_only] = measure_colyseus("colyseus.mjs", battle.views);
  const double ours = battle.first_client_bytes_per_second;
  Report report = {
      .peer_name = "@colyseus/schema, orders and health only",
      .unit = "bytes/s",
      .ours = ours,
      .peer = orders_only,
      .ratio = orders_only / ours,
      .figures = {{"peer_with_positions", with_positions}, {"ratio_with_positions", with_positions / ours}},
      .cases = {{"1,000 units", battle.figures}}};
  if (options.brief) return report;
  report.cases.push_back({"10,000 units", measure_battle(10'000, 150, 150).figures});
  for (const std::string seed : {"2", "3", "4"})
    report.cases.push_back({"10,000 units, seed " + seed, measure_battle(10'000, 150, 150, 0, seed).figures});
  report.cases.push_back({"10,000 units, the third minute", measure_battle(10'000, 1200, 600).figures});
  report.cases.push_back({"10,000 units, joined after 30 s", measure_battle(10'000, 150, 150, 300).figures});
  return report;
}

}  // namespace myriad::bench
