// What a server spends on Frontier's neutral realms with helpers, against what it would spend alone. A twin of its
// world, with the same viewers and inputs but no jobs, gives the baseline for the very same ticks.
#include <deque>
#include <stdexcept>

#include "../tests/support/fake_network.h"
#include "base/logging.h"
#include "client/client.h"
#include "client/jobs/job_runner.h"
#include "frontier/rules/settings.h"
#include "protocol/session/frames.h"
#include "server/gateway/gateway.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"
#include "timed_network.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr size_t helping_clients = 50;

std::unique_ptr<Simulation> world_of_neutral_realms(Player realms, std::optional<int64_t> units) {
  const std::unique_ptr<Simulation> usual = cli::WorldFlags{.units = units}.create({&frontier::game()});
  Charter charter = usual->charter();
  charter.seats.scripted = realms;
  auto world = std::make_unique<Simulation>(usual->game(), std::move(charter), usual->terrain());
  for (const RegionState* region : regions_in(Survey(*usual))) world->put_region(region->key, region->entity_copies());
  world->restore(usual->globals(), 0);
  return world;
}

// Of those that the scenario has not founded itself.
std::vector<Input> foundings(const Simulation& world) {
  const Survey survey(world);
  std::vector<Input> inputs;
  for (size_t homed = survey.settings<frontier::Settings>().homes.size(); homed < world.charter().seats.scripted;
       ++homed)
    std::ranges::copy(*welcome_player(survey, static_cast<Player>(homed + 1)), std::back_inserter(inputs));
  return inputs;
}

template <class Work>
void charge(double& ms, Work work) {
  const double start = clock_ms(CLOCK_THREAD_CPUTIME_ID);
  work();
  ms += clock_ms(CLOCK_THREAD_CPUTIME_ID) - start;
}

struct Spending {
  double alone_ms = 0;
  double managing_ms = 0;  // Briefs, offers, answers, verification, fallback and the checking of commands.
  double stepping_ms = 0;
  double twin_stepping_ms = 0;
  double helpers_ms = 0;
  double offer_bytes = 0;
  double packet_bytes = 0;
  double twin_packet_bytes = 0;
  double answer_bytes = 0;
};

class HelpedServer {
 public:
  HelpedServer(std::unique_ptr<Simulation> world, std::unique_ptr<Simulation> twin, const JobLimits& limits)
      : world_(std::move(world)),
        twin_(std::move(twin)),
        gateway_(network_, clock_, sequencer_, worker_, metrics_,
                 {.replication = {Fog::open}, .jobs = limits, .job_seed = 1}, {}) {
    for (size_t nth = 0; nth < helping_clients; ++nth) {
      Peer& peer = peers_.emplace_back(Peer{network_.open(protocol::binary_subprotocol)});
      AccountRegistry& registry = gateway_.registry();
      Account account = *registry.create_account("helper " + std::to_string(nth), "", SIZE_MAX);
      account.reputation = full_reputation;
      registry.update(account);
      const Player player = account.player;
      peer.client.log_in({.token = registry.issue_token(player)});
      peer.client.request(Value::of(protocol::SetHelping{}));
      twin_worker_.replicator().add_viewer({peer.connection, player}, {});
    }
  }

  Spending play(int ticks) {
    spent_ = {};
    for (; ticks > 0; --ticks) {
      tick();
      for (Peer& peer : peers_) exchange(peer);
    }
    if (Survey(*world_).hash() != Survey(*twin_).hash())
      throw std::runtime_error("the journal alone gave a different world");
    return spent_;
  }

  double count(const std::string& name) const {
    const std::string text = metrics_.text();
    const std::string label = "\nmyriad_" + name + "_total ";
    return std::stod(text.substr(text.find(label) + label.size()));
  }
  const Simulation& world() const { return *world_; }
  void submit(std::vector<Input> inputs) { sequencer_.submit(std::move(inputs)); }

 private:
  struct Peer {
    net::Connection connection = 0;
    Client client = Client({&frontier::game()});
  };

  // Whichever goes second finds the code in the cache, so they take turns.
  template <class Ours, class Twin>
  void in_turn(Ours ours, Twin twin) const {
    const bool ours_first = clock_.now() / period / 7 % 2 == 0;
    if (ours_first) ours();
    twin();
    if (!ours_first) ours();
  }

  void tick() {
    clock_.time += period;
    const std::vector<net::Event> events = network_.poll({});
    charge(spent_.managing_ms, [&] {
      for (const net::Event& event : events) gateway_.handle(event);
    });
    const auto taken = [&](Player player) { return gateway_.is_connected_here(player); };
    in_turn([&] { charge(spent_.managing_ms, [&] { gateway_.jobs().play_scripts(taken); }); },
            [&] { charge(spent_.alone_ms, [&] { scripted_inputs(Survey(*twin_), taken); }); });
    sequencer_.seal();
    SealedTick sealed = *sequencer_.take_durable();
    gateway_.commands().acknowledge(sealed);
    std::vector<Input> copies = sealed.inputs;
    std::vector<Packet> packets;
    std::vector<Packet> twin_packets;
    in_turn([&] { charge(spent_.stepping_ms, [&] { packets = worker_.advance(std::move(sealed.inputs)); }); },
            [&] { charge(spent_.twin_stepping_ms, [&] { twin_packets = twin_worker_.advance(std::move(copies)); }); });
    for (const Packet& packet : packets) spent_.packet_bytes += framed(packet.frame);
    for (const Packet& packet : twin_packets) spent_.twin_packet_bytes += framed(packet.frame);
    gateway_.publish_tick(std::move(packets));
    gateway_.flush();
  }

  void exchange(Peer& peer) {
    for (const std::string& frame : network_.read(peer.connection)) {
      if (BitReader in(frame); protocol::read_frame_kind(in) == protocol::Frame::job)
        spent_.offer_bytes += framed(frame);
      charge(spent_.helpers_ms, [&] {
        if (!peer.client.receive(frame)) throw std::runtime_error(peer.client.failure());
      });
    }
    if (peer.client.totals().mismatches != 0) throw std::runtime_error("a helper's replica differed");
    peer.client.take_replies();
    std::vector<std::string> frames = peer.client.take_frames_to_send();
    while (const std::optional<Task> task = peer.client.next_task())
      charge(spent_.helpers_ms, [&] { frames.push_back(runner_.answer(*task)); });
    for (std::string& frame : frames) {
      spent_.answer_bytes += framed(frame) + websocket_mask_bytes;
      network_.write(peer.connection, false, std::move(frame));
    }
  }

  static double framed(const std::string& frame) {
    return static_cast<double>(frame.size() + (frame.size() < 126 ? 2 : 4));
  }

  static constexpr std::chrono::milliseconds period{1000 / frontier::ticks_per_second};
  static constexpr double websocket_mask_bytes = 4;

  std::unique_ptr<Simulation> world_;
  std::unique_ptr<Simulation> twin_;
  testing::FakeClock clock_;
  testing::FakeNetwork network_;
  NoJournal journal_;
  Metrics metrics_;
  Sequencer sequencer_{journal_, world_->tick()};
  Worker worker_{*world_, {.mode = {Fog::open}}};
  Worker twin_worker_{*twin_, {.mode = {Fog::open}}};
  Gateway gateway_;
  std::deque<Peer> peers_;
  JobRunner runner_;
  Spending spent_;
};

struct Trial {
  std::string name;
  Player realms = 0;
  std::optional<int64_t> units;  // Given to the first three.
  int seconds_alone = 0;         // With none, the realms are founded as the measuring begins.
  int seconds_settling = 0;      // With the helpers, before anything is measured.
  int seconds_measured = 0;
  uint32_t least_microseconds = JobLimits().least_microseconds;
};

Case run_trial(const Trial& trial) {
  std::unique_ptr<Simulation> world = world_of_neutral_realms(trial.realms, trial.units);
  std::unique_ptr<Simulation> twin = world_of_neutral_realms(trial.realms, trial.units);
  for (int tick = 0; tick < trial.seconds_alone * frontier::ticks_per_second; ++tick) {
    const std::vector<Input> inputs = tick == 0 ? foundings(*world) : scripted_inputs(Survey(*world));
    world->advance(inputs);
    twin->advance(inputs);
  }
  HelpedServer server(std::move(world), std::move(twin), {.least_microseconds = trial.least_microseconds});
  server.play(trial.seconds_settling * frontier::ticks_per_second);
  if (trial.seconds_alone == 0) server.submit(foundings(server.world()));

  Figures counts;
  for (const char* name : {"jobs", "jobs_accepted", "jobs_verified", "jobs_kept"})
    counts.emplace_back(name, server.count(name));
  const Spending spent = server.play(trial.seconds_measured * frontier::ticks_per_second);
  for (auto& [name, count] : counts) count = server.count(name) - count;
  if (server.count("helpers_excluded") != 0) throw std::runtime_error("an honest helper was excluded");

  const double seconds = trial.seconds_measured;
  const double client_seconds = seconds * helping_clients;
  const double lending_ms = spent.stepping_ms - spent.twin_stepping_ms;
  const double lent_bytes = spent.packet_bytes - spent.twin_packet_bytes;
  Figures figures = {{"helped_ms_per_second", spent.managing_ms / seconds},
                     {"alone_ms_per_second", spent.alone_ms / seconds},
                     {"added_bytes_per_client_second", (spent.offer_bytes + lent_bytes) / client_seconds},
                     {"lending_ms_per_second", lending_ms / seconds},
                     {"stepping_ms_per_second", spent.twin_stepping_ms / seconds},
                     {"lent_bytes_per_client_second", lent_bytes / client_seconds},
                     {"bytes_up_per_client_second", spent.answer_bytes / client_seconds},
                     {"client_ms_per_second", spent.helpers_ms / client_seconds},
                     {"entities", static_cast<double>(Survey(server.world()).census().entities)}};
  figures.insert(figures.end(), counts.begin(), counts.end());
  return {trial.name, figures};
}

}  // namespace

Report jobs(const Options& options) {
  start_logging({.level = LogLevel::error});
  std::vector<Trial> trials = {{"48 realms", 48, {}, 600, 30, 120},
                               {"48 realms, every job sent", 48, {}, 600, 30, 120, 0},
                               {"48 realms being founded", 48, {}, 0, 10, 8},
                               {"3 armies of 1,000, every job sent", 3, 3000, 10, 30, 120, 0}};
  if (options.brief) trials = {{"12 realms, every job sent", 12, {}, 30, 10, 10, 0}};
  std::vector<Case> cases;
  std::ranges::transform(trials, std::back_inserter(cases), run_trial);
  const Figures& first = cases.front().figures;
  return {.peer_name = "the server alone",
          .unit = "ms of the server's CPU on AI a second",
          .ours = first[0].second,
          .peer = first[1].second,
          .ratio = first[1].second / first[0].second,
          .figures = {first[2], first[3]},
          .cases = cases};
}

}  // namespace myriad::bench
