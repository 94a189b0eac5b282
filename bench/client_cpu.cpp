// What a connected client costs the server, with no sockets: the gateway and worker of a `settled` world, less a twin
// that takes the same inputs and has no clients. What each client knows is then given to @colyseus/schema.
#include <array>
#include <stdexcept>
#include <unordered_map>

#include "../tests/support/fake_network.h"
#include "base/logging.h"
#include "client/client.h"
#include "frontier/rules/units/unit.h"
#include "frontier/scenarios/scenarios.h"
#include "node_peer.h"
#include "server/gateway/gateway.h"
#include "sim/game/scripted_players.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

// One client's view as its changes, in the records that colyseus_cpu.mjs reads.
class ViewChanges {
 public:
  void note(int32_t tick, const Simulation& world, std::span<const RegionKey> known) {
    uint64_t stamp = 1;
    for (const RegionKey& key : known) {
      if (const RegionState* region = world.regions().find(key)) stamp = hash_of(stamp, key.x, key.y, region->revision);
    }
    if (std::exchange(stamp_, stamp) == stamp) return;
    for (const RegionKey& key : known) {
      if (const RegionState* region = world.regions().find(key))
        Survey::each_in(*region, [&](Found found) { note_unit(tick, found); });
    }
    std::erase_if(shown_, [&](const auto& entry) {
      if (entry.second.seen_on != tick) write(tick, {entry.second.numbers[0], gone});
      return entry.second.seen_on != tick;
    });
  }

  size_t units() const { return shown_.size(); }
  std::string finish() {
    write(end_of_view, {});
    return std::move(records_);
  }

 private:
  using Numbers = std::array<int32_t, 10>;
  struct Shown {
    Numbers numbers{};
    int32_t seen_on = 0;
  };
  static constexpr int32_t gone = -1;         // In place of a type.
  static constexpr int32_t end_of_view = -1;  // In place of a tick.

  int32_t short_id(Id id) {
    return id == Id::none ? 0 : short_ids_.try_emplace(id, static_cast<int32_t>(short_ids_.size() + 1)).first->second;
  }

  void note_unit(int32_t tick, Found found) {
    const auto* entity = found.as<frontier::Unit>();
    if (entity == nullptr) return;
    const frontier::Unit& unit = entity->state;
    const Numbers numbers = {short_id(entity->id),
                             unit.type,
                             static_cast<int32_t>(entity->owner),
                             unit.health,
                             entity->at.x,
                             entity->at.y,
                             static_cast<int32_t>(unit.order),
                             unit.goal.x,
                             unit.goal.y,
                             short_id(unit.subject)};
    if (std::exchange(shown_[entity->id], {numbers, tick}).numbers != numbers) write(tick, numbers);
  }

  void write(int32_t tick, const Numbers& numbers) {
    records_.append(reinterpret_cast<const char*>(&tick), sizeof tick);
    records_.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
  }

  uint64_t stamp_ = 0;
  std::unordered_map<Id, int32_t> short_ids_;
  std::unordered_map<Id, Shown> shown_;
  std::string records_;
};

class AttendedWorld {
 public:
  AttendedWorld(int64_t units, size_t clients) : world_(workload("settled", units)), twin_(workload("settled", units)) {
    while (connections_.size() < clients) {
      connections_.push_back(network_.open(protocol::binary_subprotocol));
      Client other({&frontier::game()});
      Client& client = connections_.size() == 1 ? first_ : other;
      client.log_in({});
      for (std::string& frame : client.take_frames_to_send())
        network_.write(connections_.back(), false, std::move(frame));
    }
  }

  struct Seconds {
    double attended = 0;
    double alone = 0;
  };
  Seconds tick() {
    clock_.time += Clock::Time(std::chrono::seconds(1)) / frontier::ticks_per_second;
    for (const net::Event& event : network_.poll({})) gateway_.handle(event);
    sequencer_.submit(scripted_inputs(Survey(*twin_)));
    sequencer_.seal();
    SealedTick sealed = *sequencer_.take_durable();
    std::vector<Input> copies = sealed.inputs;
    Seconds spent;
    const auto step_twin = [&] { spent.alone = cpu_seconds_of([&] { twin_->advance(std::move(copies)); }); };
    // Whichever goes second finds the code in the cache, so they take turns.
    const bool twin_first = sealed.tick % 2 == 0;
    if (twin_first) step_twin();
    spent.attended = cpu_seconds_of([&] {
      gateway_.commands().acknowledge(sealed);
      gateway_.publish_tick(worker_.advance(std::move(sealed.inputs)));
      gateway_.flush();
    });
    if (!twin_first) step_twin();
    read_frames();
    return spent;
  }

  void show(int32_t tick, std::vector<ViewChanges>& views) const {
    for (size_t nth = 0; nth < views.size(); ++nth)
      views[nth].note(tick, *world_, worker_.replicator().predicted_regions(connections_[nth]));
  }

 private:
  void read_frames() {
    for (const net::Connection connection : connections_) {
      if (const auto& reason = network_.line(connection).closed_because)
        throw std::runtime_error("a client was cut off: " + *reason);
      for (const std::string& frame : network_.read(connection)) {
        if (connection == connections_.front() && (!first_.receive(frame) || first_.totals().mismatches != 0))
          throw std::runtime_error("a replica differs from the server");
      }
    }
  }

  std::unique_ptr<Simulation> world_;
  std::unique_ptr<Simulation> twin_;
  testing::FakeNetwork network_;
  testing::FakeClock clock_;
  Metrics metrics_;
  NoJournal journal_;
  Sequencer sequencer_{journal_, world_->tick()};
  Worker worker_{*world_, {.mode = {Fog::open}}};
  Gateway gateway_{network_, clock_, sequencer_, worker_, metrics_, {}, {}};
  std::vector<net::Connection> connections_;
  Client first_ = Client({&frontier::game()});
};

}  // namespace

Report client_cpu(const Options& options) {
  start_logging({.level = LogLevel::error});
  const size_t count = options.brief ? 3 : 250;
  const int32_t ticks = options.brief ? 20 : 300;
  // As in `clients`, half of the armies have a player connected.
  AttendedWorld world(static_cast<int64_t>(2 * count) * frontier::march_army_size, count);
  for (int tick = 0; tick < (options.brief ? 30 : 200); ++tick) world.tick();
  std::vector<ViewChanges> views(count);
  world.show(0, views);
  AttendedWorld::Seconds total;
  for (int32_t tick = 1; tick <= ticks; ++tick) {
    const AttendedWorld::Seconds spent = world.tick();
    total.attended += spent.attended;
    total.alone += spent.alone;
    world.show(tick, views);
  }

  const auto clients = static_cast<double>(count);
  std::string records;
  double known = 0;
  for (ViewChanges& view : views) {
    if (view.units() == 0) throw std::runtime_error("a client was shown nothing");
    known += static_cast<double>(view.units());
    records += view.finish();
  }
  const auto [with_positions_seconds, orders_only_seconds] = measure_colyseus("colyseus_cpu.mjs", records);
  const double to_us = 1e6 / ticks / clients;
  const double ours = (total.attended - total.alone) * to_us;
  return {.peer_name = "@colyseus/schema's encoding, with positions",
          .unit = "µs a client a tick",
          .ours = ours,
          .peer = with_positions_seconds * to_us,
          .ratio = with_positions_seconds * to_us / ours,
          .figures = {{"peer_orders_only", orders_only_seconds * to_us},
                      {"clients", clients},
                      {"units_known", known / clients},
                      {"tick_ms_with_clients", total.attended * 1e3 / ticks},
                      {"tick_ms_alone", total.alone * 1e3 / ticks}}};
}

}  // namespace myriad::bench
