// What cameras in a swarm are sent, and how true their pictures are. Bytes count WebSocket framing.
#include <fmt/core.h>

#include "../tests/support/replicas.h"
#include "../tests/support/sight_gauge.h"
#include "base/refusal.h"
#include "cli/figures.h"
#include "client/client.h"
#include "drift/rules/messages.h"
#include "node_peer.h"
#include "server/thread_pool.h"
#include "server/worker.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"
#include "sim/space/sight.h"
#include "space.h"
#include "timed_network.h"

namespace myriad::bench {
namespace {

using testing::SightGauge;

constexpr size_t ship_kind = 0;
constexpr std::array<int, protocol::most_slices> usual_intervals = {1, 3, 10, 30};

std::vector<Found> everything_in(const Simulation& world) {
  std::vector<Found> all;
  for (const RegionState* region : regions_in(Survey(world)))
    Survey::each_in(*region, [&](Found found) { all.push_back(found); });
  return all;
}

// Of the ships that have at least this much in sight, the one with least to spare; or else the one that comes nearest.
const Head& ship_seeing(const Simulation& world, double bodies, double ships) {
  const std::vector<Found> all = everything_in(world);
  const Head* best = nullptr;
  double least = 0;
  for (size_t index = 0; index < all.size(); ++index) {
    if (all[index].kind != ship_kind || raw(all[index].head->id) % 16 != 0) continue;
    double bodies_seen = 0;
    double ships_seen = 0;
    for (const Found other : all) {
      const RigidBody& body = body_of(*other.head);
      if (!body.solid || !within(body.at, body_of(*all[index].head).at, seen_within(body.radius))) continue;
      ++bodies_seen;
      ships_seen += other.kind == ship_kind ? 1 : 0;
    }
    const double share = std::min(bodies_seen / bodies, ships_seen / ships);
    const double miss = share >= 1 ? std::max(bodies_seen / bodies, ships_seen / ships) : 1000 - share;
    if (best == nullptr || miss < least) std::tie(best, least) = std::pair(all[index].head, miss);
  }
  return *best;
}

// A line for each tick, with everything that our client holds and each bolt in sight, rounded to a pixel.
class PeerViews {
 public:
  void add(const Simulation& world, const SpaceState& space) {
    const Survey survey(world);
    const RigidBody& eye = space.predictor().shown();
    for (const SpaceState::Body& body : space.bodies()) {
      if (const Found found = survey.find(body.id); body.present && found.head != nullptr) add(survey, found, eye);
    }
    for (size_t side = 0; side < cells_around; ++side) {
      const RegionState* region = region_at(survey, cell_of(eye.at).beside(side));
      if (region == nullptr) continue;
      Survey::each_in(*region, [&](Found found) {
        const RigidBody& body = body_of(*found.head);
        if (!body.solid && !survey.look(found).veiled && within(body.at, eye.at, seen_within(body.radius)))
          add(survey, found, eye);
      });
    }
    text += '\n';
  }

  std::string text;

 private:
  void add(const Survey& survey, Found found, const RigidBody& eye) {
    const Simulation& world = simulation_of(survey);
    if (sky_.tick() != world.tick())
      sky_ = Sky(world.game().space->celestials(world.charter().settings.data()), world.game().ticks_per_second,
                 world.tick());
    const protocol::Track track = protocol::track_of(*found.head, survey.look(found), 0, sky_);
    const int64_t away = distance(body_of(*found.head).at, eye.at);
    const auto pixel =
        std::max<int64_t>(static_cast<int64_t>(static_cast<double>(away) / SightGauge::pixels_a_radian), 1024);
    const auto scale = static_cast<int>(std::bit_width(static_cast<uint64_t>(pixel)));
    const Long3 at = track.at >> scale;
    const int64_t steps = protocol::shows_facing(track.traits.radius, pixel)
                              ? std::clamp<int64_t>(2 * track.traits.radius / pixel, 1, 127)
                              : 0;
    const Long3 facing =
        (Long3{track.facing.x, track.facing.y, track.facing.z} * (track.facing.w < 0 ? -steps : steps)) >> unit_shift;
    text += fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} ",
                        names_.try_emplace(found.head->id, names_.size()).first->second,
                        usual_intervals[SightGauge::slice_at(away)], found.kind, track.traits.owner % 256,
                        track.traits.health, scale, at.x, at.y, at.z, facing.x, facing.y, facing.z);
  }

  Sky sky_;
  std::map<Id, size_t> names_;
};

struct Watched {
  Figures figures;
  double bytes_per_second = 0;
  SightGauge gauge;
};

// Only the first camera's packets are decoded. Its ship is kept from dying, so that it stays among the same bodies.
Watched watch(Simulation& world, const std::vector<const Head*>& ships, int warm_up_ticks, int ticks, PeerViews* peer) {
  Worker worker(world);
  Client client({&world.game()});
  for (ViewerId viewer = 0; viewer < ships.size(); ++viewer) {
    const std::string opening =
        worker.replicator().add_viewer({viewer, ships[viewer]->owner}, {.camera = {.on = ships[viewer]->id}});
    if (viewer == 0) client.receive(opening);
  }
  const Id eye = ships.front()->id;
  const Player player = ships.front()->owner;
  Watched watched;
  double bytes = 0;
  double tracked = 0;
  std::vector<double> tick_ms;
  for (int tick = -warm_up_ticks; tick < ticks; ++tick) {
    std::vector<Input> inputs = scripted_inputs(Survey(world));
    Input& repair = inputs.emplace_back();
    repair.body = Value::of(drift::Hit{.damage = -100, .owner = player});
    repair.to = {eye};
    const double start_ms = clock_ms(CLOCK_MONOTONIC);
    const std::vector<Packet> packets = worker.advance(std::move(inputs));
    if (tick >= 0) tick_ms.push_back(clock_ms(CLOCK_MONOTONIC) - start_ms);
    for (const Packet& packet : packets) {
      if (tick >= 0) bytes += static_cast<double>(packet.frame.size() + (packet.frame.size() < 126 ? 2 : 4));
      if (packet.viewer == 0 && !client.receive(packet.frame)) throw Refusal("stream: " + client.failure());
    }
    if (tick < 0) continue;
    watched.gauge.read(world, *testing::space_of(client));
    tracked += static_cast<double>(testing::space_of(client)->size());
    if (peer != nullptr) peer->add(world, *testing::space_of(client));
  }
  if (client.totals().mismatches != 0) throw Refusal("stream: a check failed");
  const SightGauge& gauge = watched.gauge;
  const std::vector<double> ages = gauge.all(&SightGauge::Slice::ages);
  watched.bytes_per_second = bytes * world.game().ticks_per_second / ticks / static_cast<double>(ships.size());
  watched.figures = {{"viewers", static_cast<double>(ships.size())},
                     {"objects", tracked / ticks},
                     {"ships", static_cast<double>(gauge.first_kind_errors.size()) / gauge.pictures},
                     {"bytes_s", watched.bytes_per_second},
                     {"error_px_p99", cli::percentile_of(gauge.all(&SightGauge::Slice::errors), 0.99)},
                     {"ship_error_px_p99", cli::percentile_of(gauge.first_kind_errors, 0.99)},
                     {"age_s_mean", cli::mean_of(ages)},
                     {"age_s_p99", cli::percentile_of(ages, 0.99)},
                     {"tick_ms_mean", cli::mean_of(tick_ms)},
                     {"tick_ms_p99", cli::percentile_of(tick_ms, 0.99)}};
  return watched;
}

// A body shows from a multiple of its radius, so four times the size brings most of a swarm into sight.
Figures crowded_sky(Parallel& threads) {
  const auto world = swarm_of(50'000);
  world->run_on(threads);
  for (const RegionState* region : world->regions().all()) {
    std::vector<EntityCopy> bodies = region->entity_copies();
    for (EntityCopy& body : bodies) {
      int32_t& radius = static_cast<RigidBody*>(state_of(body.head()))->radius;
      radius = std::min(4 * radius, largest_body);
    }
    world->put_region(RegionKey(region->key), std::move(bodies));
  }
  return watch(*world, {&ship_seeing(*world, 31'000, 8000)}, 450, 150, nullptr).figures;
}

Figures crowd_of_viewers(Simulation& world) {
  std::vector<const Head*> ships;
  for (const Found found : everything_in(world)) {
    if (found.kind == ship_kind) ships.push_back(found.head);
  }
  std::ranges::sort(ships, {}, [](const Head* ship) { return scramble(raw(ship->id)); });
  ships.resize(1000);
  return watch(world, ships, 90, 150, nullptr).figures;
}

}  // namespace

Report stream(const Options& options) {
  const std::unique_ptr<Parallel> threads = start_threads(2);
  const auto world = swarm_of(options.brief ? 2000 : 50'000);
  world->run_on(*threads);
  play(*world, options.brief ? 30 : 600);
  PeerViews views;
  const Watched one =
      watch(*world, {&ship_seeing(*world, 2000, 420)}, options.brief ? 30 : 150, options.brief ? 20 : 600, &views);
  const auto [peer, peer_at_slice_rates] = measure_colyseus("colyseus_space.mjs", views.text);
  Report report = {.peer_name = "@colyseus/schema, the same objects to the same pixel",
                   .unit = "bytes/s",
                   .ours = one.bytes_per_second,
                   .peer = peer,
                   .ratio = peer / one.bytes_per_second,
                   .figures = {{"peer_at_slice_rates", peer_at_slice_rates}},
                   .cases = {{"one viewer", one.figures}}};
  for (size_t index = 0; index < one.gauge.slices.size(); ++index) {
    const SightGauge::Slice& slice = one.gauge.slices[index];
    if (slice.errors.empty()) continue;
    const auto samples = static_cast<double>(slice.errors.size());
    report.cases.push_back({fmt::format("slice {}", index + 1),
                            {{"objects", samples / one.gauge.pictures},
                             {"most_updates_s", 30.0 / usual_intervals[index]},
                             {"updates_s", 30 * slice.updates / samples},
                             {"error_px_mean", cli::mean_of(slice.errors)},
                             {"error_px_p99", cli::percentile_of(slice.errors, 0.99)}}});
  }
  if (options.brief) return report;
  report.cases.push_back({"1,000 viewers", crowd_of_viewers(*world)});
  report.cases.push_back({"30,000 objects", crowded_sky(*threads)});
  return report;
}

}  // namespace myriad::bench
