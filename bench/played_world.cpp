#include "played_world.h"

#include <stdexcept>

#include "../tests/support/replicas.h"
#include "cli/figures.h"
#include "frontier/rules/settings.h"
#include "protocol/session/frames.h"

namespace myriad::bench {
namespace {

constexpr Tick ticks_between_briefings = 5;

size_t framed(size_t payload) { return payload + (payload < 126 ? 2 : payload < 65536 ? 4 : 10); }

}  // namespace

double figure_in(const Figures& figures, std::string_view name) {
  return std::ranges::find(figures, name, &Figures::value_type::first)->second;
}

PlayedWorld::PlayedWorld(std::unique_ptr<Simulation> world, Player players, ReplicationMode mode, Play play)
    : world_(std::move(world)), mode_(mode), play_(std::move(play)), worker_(*world_, {.mode = mode}) {
  // As a server does, but the same on every run.
  if (mode.fog == Fog::strict) world_->set_id_key(scramble(world_->charter().seed + 1));
  for (Player player = 1; player <= players; ++player) {
    seats_.push_back({Client({&world_->game()})});
    seats_.back().client.receive(worker_.replicator().add_viewer({player - 1, player}, {}));
  }
}

std::vector<Input> PlayedWorld::give_orders() {
  std::vector<Input> inputs;
  const protocol::Reply accepted = {world_->tick(), Value::of(protocol::Accepted{world_->tick()})};
  for (Player player = 1; Seat & seat : seats_) {
    const ReplicaSurvey own = seat.client.replica()->survey(player);
    for (const Value& command : play_(own.survey, player)) {
      auto checked = check_command(Survey(*world_), player, command);
      if (checked) std::ranges::move(*checked, std::back_inserter(inputs));
      seat.bytes += framed(protocol::reply_frame(world_->game(), accepted).size());
    }
    ++player;
  }
  return inputs;
}

void PlayedWorld::advance() {
  for (const Packet& packet : worker_.advance(give_orders())) {
    Seat& seat = seats_[packet.viewer];
    if (!seat.client.receive(packet.frame) || seat.client.totals().mismatches != 0)
      throw std::runtime_error("a replica differs from the server: " + seat.client.failure());
    seat.bytes += framed(packet.frame.size());
  }
  const auto tell = [&](Player player, const Value& body) {
    if (player <= seats_.size())
      seats_[player - 1].bytes += framed(protocol::reply_frame(world_->game(), {0, body}).size());
  };
  for (const Notice& notice : world_->notices()) tell(notice.player, notice.body);
  for (Player player = 1; player <= seats_.size(); ++player) {
    if ((world_->tick() + player) % ticks_between_briefings != 0) continue;
    for (const Value& part : seats_[player - 1].briefing.changes(*world_, player)) tell(player, part);
  }
  ++ticks_;
}

int PlayedWorld::join(int most_seconds) {
  const int second = world_->game().ticks_per_second;
  const auto is_streamed = [](const Seat& seat) { return testing::stream_of(seat.client) != nullptr; };
  // A view may still be growing for the first few seconds.
  for (int calm = 0; calm < 5 * second && ticks_ < most_seconds * second; advance())
    calm = mode_.predicts_regions() && std::ranges::any_of(seats_, is_streamed) ? 0 : calm + 1;
  return (ticks_ + second - 1) / second;
}

Figures PlayedWorld::figures_of_the_picture(const testing::MapGauge& gauge) const {
  double fastest = 0;
  for (const frontier::UnitType& type : Survey(*world_).settings<frontier::Settings>().types) {
    if (const auto step = gauge.longest_drawn_steps.find(type.name); step != gauge.longest_drawn_steps.end())
      fastest = std::max(fastest, static_cast<double>(step->second) / type.speed);
  }
  const uint64_t lost = gauge.missing + gauge.ghosts + gauge.wrong_healths + gauge.wrong_strikes + gauge.deaths_lost;
  return {{"in_sight", static_cast<double>(gauge.sightings) / static_cast<double>(gauge.pictures)},
          {"error_tiles_p99", cli::percentile_of(gauge.errors, 0.99)},
          {"error_tiles_most", cli::percentile_of(gauge.errors, 1)},
          {"resting_error_tiles_most", cli::percentile_of(gauge.resting_errors, 1)},
          {"fastest_drawn_speeds", fastest},
          {"drawn_in_walls", static_cast<double>(gauge.in_walls)},
          {"facts_late_or_lost", static_cast<double>(lost)}};
}

Figures PlayedWorld::measure(int from, int until, const std::function<void()>& on_tick) {
  const int second = world_->game().ticks_per_second;
  while (ticks_ < from * second) advance();
  for (Seat& seat : seats_) seat.bytes = 0;
  const ReplicationStats warm = worker_.replicator().stats();
  testing::MapGauge gauge;
  uint64_t known = 0;
  uint64_t predicted = 0;
  for (;; advance()) {
    if (on_tick) on_tick();
    if (ticks_ == until * second) break;
    if (mode_.fog == Fog::strict) gauge.read(*world_, seats_.front().client, 1);
    for (const Seat& seat : seats_) {
      known += seat.client.replica()->counts().entities;
      predicted += Survey(seat.client.replica()->world()).census().entities;
    }
  }

  const double seconds = until - from;
  const auto each_a_second = [&](uint64_t all) {
    return static_cast<double>(all) / seconds / static_cast<double>(seats_.size());
  };
  const ReplicationStats totals = worker_.replicator().stats();
  const auto rate = [&](uint64_t bits, uint64_t bits_before) { return each_a_second(bits - bits_before) / 8; };
  size_t bytes = 0;
  for (const Seat& seat : seats_) bytes += seat.bytes;
  Figures figures = {{"mean_client_bytes_s", each_a_second(bytes)},
                     {"first_client_bytes_s", static_cast<double>(seats_.front().bytes) / seconds},
                     {"busiest_client_bytes_s",
                      static_cast<double>(std::ranges::max_element(seats_, {}, &Seat::bytes)->bytes) / seconds},
                     {"units_known", each_a_second(known) / second},
                     {"units_predicted", each_a_second(predicted) / second}};
  if (mode_.predicts_regions()) {
    figures.insert(figures.end(),
                   {{"messages_bytes_s", rate(totals.segment_bits.far_messages, warm.segment_bits.far_messages)},
                    {"corrections_bytes_s", rate(totals.segment_bits.corrections, warm.segment_bits.corrections)},
                    {"entries_bytes_s", rate(totals.segment_bits.arrivals, warm.segment_bits.arrivals)},
                    {"views_bytes_s", rate(totals.view_bits, warm.view_bits)},
                    {"streamed_bytes_s", rate(totals.stream_bits(), warm.stream_bits())},
                    {"overflows", static_cast<double>(totals.overflows - warm.overflows)}});
    return figures;
  }
  figures.insert(figures.end(),
                 {{"changes_bytes_s", rate(totals.change_bits, warm.change_bits)},
                  {"entries_bytes_s", rate(totals.entry_bits, warm.entry_bits)},
                  {"own_and_ground_bytes_s", rate(totals.state_bits, warm.state_bits)},
                  {"corrections_s", each_a_second(totals.corrections - warm.corrections)},
                  {"predictions_dropped_s", each_a_second(totals.predictions_dropped - warm.predictions_dropped)},
                  {"packets_held_back", static_cast<double>(totals.packets_held_back - warm.packets_held_back)}});
  std::ranges::move(figures_of_the_picture(gauge), std::back_inserter(figures));
  return figures;
}

}  // namespace myriad::bench
