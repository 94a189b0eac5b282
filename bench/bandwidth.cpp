// `battle` with ten clients, each with a full replica and playing its own army. The units that the first of them
// knows on every tick are then given to @colyseus/schema. Both sides are charged for WebSocket framing.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <numeric>
#include <stdexcept>

#include "base/files.h"
#include "base/refusal.h"
#include "base/text.h"
#include "client/client.h"
#include "client/replica/map/map_replica.h"
#include "frontier/rules/units/unit.h"
#include "node_peer.h"
#include "protocol/session/frames.h"
#include "server/worker.h"
#include "sim/game/command_checks.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

size_t framed(size_t payload) { return payload + (payload < 126 ? 2 : payload < 65536 ? 4 : 10); }

// One line: for each unit, a short id that stands for its own, then its type, owner, health, position and order.
std::string view_line(const Simulation& world, std::map<Id, size_t>& short_ids) {
  const auto short_id = [&](Id id) {
    return id == Id::none ? 0 : short_ids.try_emplace(id, short_ids.size() + 1).first->second;
  };
  std::string line;
  for (const RegionState* region : world.regions().all()) {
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

// Its players join when it is made.
class Battle {
 public:
  explicit Battle(int64_t units, const std::string& seed = "", int ticks_before_joining = 0)
      : world_(workload("battle", units, seed)), worker_(*world_) {
    play(*world_, ticks_before_joining);
    for (Player player = 1; player <= world_->charter().seats.open; ++player)
      clients_.emplace_back(std::vector{&world_->game()})
          .receive(worker_.replicator().add_viewer({player - 1, player}, {}));
    bytes_.resize(clients_.size());
  }

  // In seconds after joining. `views` gets what the first client knows on each tick, and on the one before.
  Figures measure(int from, int until, std::string* views = nullptr) {
    const int second = world_->game().ticks_per_second;
    while (ticks_ < from * second) advance();
    std::ranges::fill(bytes_, 0);
    const ReplicationStats warm = worker_.replicator().stats();
    std::map<Id, size_t> short_ids;
    uint64_t known = 0;
    for (;; advance()) {
      if (views != nullptr) *views += view_line(clients_.front().replica()->world(), short_ids);
      if (ticks_ == until * second) break;
      for (const Client& client : clients_) {
        const auto& replica = dynamic_cast<const MapReplica&>(*client.replica());
        known += Survey(replica.world()).census().entities + replica.state().streamed().size();
      }
    }

    const double seconds = until - from;
    const auto each_a_second = [&](uint64_t all) {
      return static_cast<double>(all) / seconds / static_cast<double>(clients_.size());
    };
    const auto rate = [&](uint64_t bits, uint64_t bits_before) { return each_a_second(bits - bits_before) / 8; };
    const ReplicationStats totals = worker_.replicator().stats();
    return {{"mean_client_bytes_s", each_a_second(std::reduce(bytes_.begin(), bytes_.end()))},
            {"first_client_bytes_s", static_cast<double>(bytes_.front()) / seconds},
            {"busiest_client_bytes_s", static_cast<double>(std::ranges::max(bytes_)) / seconds},
            {"units_known", each_a_second(known) / second},
            {"messages_bytes_s", rate(totals.segment_bits.far_messages, warm.segment_bits.far_messages)},
            {"corrections_bytes_s", rate(totals.segment_bits.corrections, warm.segment_bits.corrections)},
            {"entries_bytes_s", rate(totals.segment_bits.arrivals, warm.segment_bits.arrivals)},
            {"views_bytes_s", rate(totals.view_bits, warm.view_bits)},
            {"streamed_bytes_s", rate(totals.stream_bits, warm.stream_bits)},
            {"regions_shed", static_cast<double>(totals.regions_shed - warm.regions_shed)},
            {"backfills", static_cast<double>(totals.backfills)},
            {"last_backfilled_s", static_cast<double>(last_backfilled_) / second}};
  }

 private:
  std::vector<Input> give_orders() {
    std::vector<Input> inputs;
    const protocol::Reply accepted = {world_->tick(), Value::of(protocol::Accepted{world_->tick()})};
    for (Player player = 1; player <= clients_.size(); ++player) {
      const ReplicaSurvey own = clients_[player - 1].replica()->survey(player);
      for (const Value& command : Script(own.survey, player).run()) {
        auto checked = check_command(Survey(*world_), player, command);
        if (checked) std::ranges::move(*checked, std::back_inserter(inputs));
        bytes_[player - 1] += framed(protocol::reply_frame(world_->game(), accepted).size());
      }
    }
    return inputs;
  }

  void advance() {
    const uint64_t backfills = worker_.replicator().stats().backfills;
    for (const Packet& packet : worker_.advance(give_orders())) {
      Client& client = clients_[packet.viewer];
      if (!client.receive(packet.frame) || client.totals().mismatches != 0)
        throw std::runtime_error("a replica differs from the server");
      bytes_[packet.viewer] += framed(packet.frame.size());
    }
    for (const Notice& notice : world_->notices())
      bytes_[notice.player - 1] += framed(protocol::reply_frame(world_->game(), {0, notice.body}).size());
    ++ticks_;
    if (worker_.replicator().stats().backfills != backfills) last_backfilled_ = ticks_;
  }

  std::unique_ptr<Simulation> world_;
  Worker worker_;
  std::vector<Client> clients_;
  std::vector<size_t> bytes_;
  int ticks_ = 0;
  int last_backfilled_ = 0;
};

}  // namespace

Report bandwidth(const Options& options) {
  std::string views;
  const Figures small = Battle(1000).measure(10, options.brief ? 15 : 130, &views);
  const auto [with_positions, orders_only] = measure_colyseus("colyseus.mjs", views);
  const double ours = std::ranges::find(small, "first_client_bytes_s", &Figures::value_type::first)->second;
  Report report = {
      .peer_name = "@colyseus/schema, orders and health only",
      .unit = "bytes/s",
      .ours = ours,
      .peer = orders_only,
      .ratio = orders_only / ours,
      .figures = {{"peer_with_positions", with_positions}, {"ratio_with_positions", with_positions / ours}},
      .cases = {{"1,000 units", small}}};
  if (options.brief) return report;
  const auto add = [&](const std::string& name, Battle battle, const std::vector<std::pair<int, int>>& spans) {
    for (const auto& [from, until] : spans)
      report.cases.push_back(
          {fmt::format("10,000 units{}, {} to {} s", name, from, until), battle.measure(from, until)});
  };
  add("", Battle(10'000), {{15, 30}, {120, 180}});
  add(", seed 2", Battle(10'000, "2"), {{15, 30}});
  add(", seed 3", Battle(10'000, "3"), {{15, 30}, {45, 60}});
  add(", seed 4", Battle(10'000, "4"), {{15, 30}, {45, 60}});
  add(", joined 30 s late", Battle(10'000, "", 300), {{15, 30}, {75, 90}});
  return report;
}

}  // namespace myriad::bench
