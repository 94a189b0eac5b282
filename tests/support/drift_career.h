// One player's life in the test system, by commands alone.
#pragma once

#include "sim/game/command_checks.h"
#include "support/drift_worlds.h"

namespace myriad::testing {

class Career {
 public:
  static constexpr Player player = 3;

  explicit Career(std::unique_ptr<Simulation> chosen = drift_scenario("system")) : world(std::move(chosen)) {
    inputs = *welcome_player(Survey(*world), player);
    run(5);
  }

  // The refusal, or nothing.
  template <class Command>
  std::string command(const Command& body) {
    auto checked = check_command(Survey(*world), player, Value::of(body));
    if (!checked) return checked.error();
    inputs.insert(inputs.end(), checked->begin(), checked->end());
    run(8);
    return "";
  }
  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) world->advance(std::exchange(inputs, {}));
  }
  template <class Done>
  bool within_seconds(int limit, Done done) {
    for (int half = 0; half < 2 * limit && !done(); ++half) run(drift::ticks_per_second / 2);
    return done();
  }
  bool dock() {
    command(drift::Order{{company().flying}, drift::Duty::dock});
    return within_seconds(60, [&] { return flown().phase == drift::Phase::docked; });
  }

  const drift::Company& company(Player whose = player) const { return *Survey(*world).service<drift::Company>(whose); }
  const drift::Ship& ship(Id id) const { return Survey(*world).find<drift::Ship>(id)->state; }
  const drift::Ship& flown() const { return ship(company().flying); }
  uint8_t site_of(Id id) const { return Survey(*world).settings<drift::Settings>().site_in(ship(id).body.frame); }

  std::unique_ptr<Simulation> world;
  std::vector<Input> inputs;
};

}  // namespace myriad::testing
