// A game of computer players whose every order says which job it came from, and depends on all that the job may read.
#pragma once

#include <array>
#include <vector>

#include "myriad/ai.h"
#include "myriad/game.h"

namespace myriad::testing::herds {

inline constexpr int32_t herds_in_a_row = 6;
inline constexpr int32_t tiles_between_herds = 160;
inline constexpr int32_t range = tiles(20);

enum Thought : uint8_t { roam, ponder, count };

// On the corner of four regions.
constexpr Point home_of(Player herd) {
  const auto nth = static_cast<int32_t>(herd - 1);
  return {tiles(64 + nth % herds_in_a_row * tiles_between_herds),
          tiles(64 + nth / herds_in_a_row * tiles_between_herds)};
}

struct Pasture {
  static void describe(Describe<Pasture>& pasture) { pasture.name("pasture"); }
};

struct Brand {
  Bounded<Player, 2> allies = {};

  static void describe(Describe<Brand>& brand) {
    brand.name("brand");
    brand.field("allies", &Brand::allies);
  }
};

// A brief, a command and a message in turn.
struct Drive {
  Player herd = 0;
  Tick asked_at = 0;
  uint8_t thought = 0;
  Id beast = Id::none;
  Point to = {};

  void check(Referee& referee) const;
  static void describe(Describe<Drive>& drive) {
    drive.name("drive");
    drive.field("herd", &Drive::herd);
    drive.field("asked_at", &Drive::asked_at);
    drive.field("thought", &Drive::thought);
    drive.field("beast", &Drive::beast);
    drive.field("to", &Drive::to);
  }
};

struct Beast {
  Point goal;

  void step(Turn& turn) {
    for (const Mail& mail : turn.inbox()) goal = mail.as<Drive>()->to;
    if (goal == turn.self().at) return turn.sleep();
    turn.move_to(goal);
  }
  static bool wakes(View& /*view*/) { return false; }
  static Look look(const Pasture& /*settings*/) { return {.kind = "beast"}; }
  static void describe(Describe<Beast>& beast) {
    beast.name("beast");
    beast.field("goal", &Beast::goal);
  }
};

inline void Drive::check(Referee& referee) const {
  if (!referee.own<Beast>({beast}).empty() && referee.on_map("to", to)) referee.post(beast, *this);
}

constexpr Id beast_of(Player herd, uint32_t nth) { return derive_id(Id{herd}, 0, nth); }

template <Thought Which, Tick Period>
Value brief(const Survey& survey, Player herd) {
  const Tick tick = survey.world().tick();
  if ((tick + herd) % Period != 0) return {};
  return Value::of(Drive{herd, tick, Which, beast_of(herd, static_cast<uint32_t>(tick / Period % 4))});
}

inline std::vector<Value> think(const Survey& survey, const Value& asked) {
  Drive drive = *asked.as<Drive>();
  uint64_t view = hash_of(drive.herd, drive.asked_at, survey.world().charter().seed);
  for (const Found found : drive.thought == roam ? survey.seen_by(drive.herd) : std::vector<Found>()) {
    const Head& head = *found.head;
    view = hash_of(view, head.id, head.at.x, head.at.y, survey.record<Brand>(head.owner).allies.size(),
                   survey.world().terrain().blocked(tile_of(head.at.x), tile_of(head.at.y)));
  }
  Random random(view);
  const int32_t x = random.between(-range, range);
  drive.to = home_of(drive.herd) + Point{x, random.between(-range, range)};
  return {Value::of(drive)};
}

inline constexpr std::array<Duty, 3> duties = {{{"roam", nullptr, Duty::Reads::regions, brief<roam, 10>, think},
                                                {"ponder", nullptr, Duty::Reads::nothing, brief<ponder, 20>, think},
                                                {"count", nullptr, Duty::Reads::holds, brief<count, 50>, think}}};

// `units` counts herds, of four beasts each.
inline std::optional<Error> create(const WorldOptions& options, Genesis& genesis) {
  const auto herds = static_cast<Player>(*options.units);
  genesis.begin(Terrain({1024, 1024}), Pasture{}, {herds, 0});
  for (Player herd = 1; herd <= herds; ++herd) {
    for (int32_t nth = 0; nth < 4; ++nth) genesis.spawn(Beast{home_of(herd)}, home_of(herd), herd);
  }
  return std::nullopt;
}

inline const Game& game() {
  static const Jobs jobs = [] {
    Jobs all = {[](const Survey& /*survey*/, Player /*herd*/) { return true; }, {}};
    for (Duty duty : duties) {
      duty.brief_type = &type_of<Drive>();
      all.table.push_back({duty, command_types<Drive>(), true});
    }
    return all;
  }();
  static const Game herds = [] {
    Game made;
    made.name = "herds";
    made.set_settings<Pasture>();
    made.balance = &type_of<Pasture>();
    made.scenarios = {"herds"};
    made.create = create;
    made.welcome = [](Referee& /*referee*/, std::string_view /*ticket*/) {};
    made.script = [](Script& script) {
      for (const Value& command : perform_duties(script.survey(), script.player(), duties))
        script.issue(*command.as<Drive>());
    };
    made.jobs = &jobs;
    made.allies = [](const void* record) {
      const auto& allies = static_cast<const Brand*>(record)->allies;
      return std::span(allies.data(), allies.size());
    };
    made.add_kind<Beast, Pasture>();
    made.add_messages<Drive>();
    made.add_commands<Drive>();
    made.set_record<Brand>();
    return made;
  }();
  return herds;
}

}  // namespace myriad::testing::herds
