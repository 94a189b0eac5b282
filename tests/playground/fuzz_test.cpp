// Sends every message and command of a game, with random fields, to every kind of entity and service.
#include <fmt/core.h>

#include <map>
#include <set>

#include "drift/drift.h"
#include "drift/rules/messages.h"
#include "playground.h"
#include "schema/inspect.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"
#include "sim/save/save.h"
#include "support/seeds.h"

namespace myriad::testing {
namespace {

class PlaygroundFuzz {
 public:
  PlaygroundFuzz(const Game& game, uint64_t seed) : playground_(game), random_(seed) {}

  // The first thing that went wrong, or nothing.
  std::string run() {
    grant_what_newcomers_lack();
    const Json catalogue = monitor::catalogue(world().game());
    for (int round = 0; round < 2; ++round) {
      for (const MessageType& body : world().game().bodies) {
        if (!catalogue["messages"].contains(body.type->name)) continue;
        send_to_every_kind(*body.type);
        give_every_command();
        if (const std::string fault = fault_after_ticks(3); !fault.empty())
          return fmt::format("after {}: {}", body.type->name, fault);
      }
      if (std::string fault = fault_in_saving(); !fault.empty()) return fault;
    }
    // A steward may take over, and what was built, trained and ordered has time to show.
    playground_.rig.json_peers.back().hang_up();
    if (std::string fault = fault_after_ticks(100); !fault.empty()) return fault;
    if (std::string fault = fault_in_saving(); !fault.empty()) return fault;
    return fault_in_serving();
  }

  std::set<std::string_view> accepted;
  // Those that were refused whatever they held, because their reader must know who sent them.
  std::set<std::string_view> reserved;
  size_t messages() const { return monitor::catalogue(world().game())["messages"].size(); }

 private:
  const Simulation& world() const { return *playground_.rig.world; }
  template <class List>
  auto one_of(const List& list) {
    return list[random_.below(static_cast<uint32_t>(list.size()))];
  }

  void grant_what_newcomers_lack() {
    const std::string player = std::to_string(playground_.players.front());
    const auto kinds = world().game().space ? std::vector{"carrier", "fighter"}
                                            : std::vector{"seer", "catapult", "sword", "gem", "cave"};
    for (const char* kind : kinds) {
      const AdminReply reply = playground_.rig.order({.action = AdminAction::grant, .player = player, .text = kind});
      EXPECT_FALSE(reply.refused) << reply.message;
    }
  }

  void list_recipients() {
    const Survey survey(world());
    recipients_.clear();
    for (const RegionState* region : regions_in(survey)) {
      Survey::each_in(*region, [&](Found found) {
        recipients_[{survey.look(found).kind, is_newcomer(found.head->owner)}].push_back(found.head->id);
        if (is_newcomer(found.head->owner)) landmark_ = found.head->held() ? landmark_ : found.head->at;
      });
    }
    for (const auto& [id, state] : world().globals().services)
      recipients_[{world().game().services[service_of(id)].type->name, is_newcomer(player_of(id))}].push_back(id);
  }
  bool is_newcomer(Player player) const { return std::ranges::count(playground_.players, player) != 0; }

  Id any_id() {
    if (random_.chance(1, 4)) return Id::none;
    if (random_.chance(1, 16)) return service_id(random_.below(4), 900);
    return one_of(std::next(recipients_.begin(), random_.below(static_cast<uint32_t>(recipients_.size())))->second);
  }

  int64_t any_number(const Type& type) {
    const std::array<int64_t, 9> numbers = {0,
                                            1,
                                            random_.below(4),
                                            random_.below(12),
                                            one_of(playground_.players),
                                            random_.between(-30'000, 30'000),
                                            type.least,
                                            type.most / 8,
                                            type.most};
    return std::clamp(one_of(numbers), type.least, type.most);
  }

  Point any_point() {
    const Point corner = {tiles(world().terrain().width()) - 1, tiles(world().terrain().height()) - 1};
    const Point near =
        landmark_ + Point{random_.between(-tiles(20), tiles(20)), random_.between(-tiles(20), tiles(20))};
    return one_of(std::array{near, near, near, near, near, Point{}, corner, corner + Point{tiles(9), 0}, -near});
  }

  void scramble_value(const Type& type, void* value) {
    if (type.form == Form::id) {
      *static_cast<Id*>(value) = any_id();
    } else if (type.form == Form::position || type.form == Form::offset) {
      *static_cast<Point*>(value) = any_point();
    } else if (type.form == Form::text) {
      *static_cast<std::string*>(value) = one_of(std::array{"", "worker", "house", "fireball", "<b>"});
    } else if (type.form == Form::list) {
      const size_t count = std::min<size_t>(one_of(std::array{0U, 1U, 1U, 2U, 9U}), type.capacity);
      auto* items = static_cast<std::byte*>(type.resize(value, count));
      for (size_t nth = 0; nth < count; ++nth) scramble_value(*type.element, items + nth * type.element->size);
    } else if (type.form == Form::record) {
      for (const Field& field : type.fields) scramble_value(field.type, field.in(value));
    } else {
      store_integer(type, value,
                    type.form == Form::choice ? random_.below(static_cast<uint32_t>(type.most + 1)) : any_number(type));
    }
  }

  // Some fields keep their defaults, or a large message would hardly ever pass.
  Json any_fields(const Type& type) {
    const std::shared_ptr<void> value = type.copy(type.blank);
    const uint32_t thirds = 1 + random_.below(3);
    for (const Field& field : type.fields) {
      if (random_.chance(thirds, 3)) scramble_value(field.type, field.in(value.get()));
    }
    return json_of(type, value.get());
  }

  void send_to_every_kind(const Type& type) {
    list_recipients();
    // Removals are few, or there would be nothing left to send the rest to.
    const bool removes = &type == &type_of<Removal>();
    for (const auto& [kind, ids] : recipients_) {
      for (int nth = 0; nth < (removes ? 1 : is_service(ids.front()) ? 12 : 3); ++nth) {
        if (removes && ids.size() == 1) continue;
        const std::string refusal = playground_.send(type.name, one_of(ids), any_fields(type));
        if (refusal.empty()) accepted.insert(type.name);
        if (refusal.ends_with("can send it")) reserved.insert(type.name);
      }
    }
  }

  void give_every_command() {
    for (const CommandType& command : world().game().commands)
      playground_.command(command.type->name, random_.chance(1, 8) ? 900 : one_of(playground_.players),
                          any_fields(*command.type));
  }

  std::string fault_after_ticks(int ticks) {
    for (; ticks > 0; --ticks) {
      playground_.rig.tick(1, std::chrono::microseconds(1'000'000 / world().game().ticks_per_second + 1));
      for (const JsonPeer& peer : playground_.rig.json_peers) playground_.rig.network.read(peer.connection);
      if (!world().incidents().empty()) return world().incidents().front().text();
    }
    return fault_in_state();
  }

  std::string fault_in(const Type& type, const ValueChecks* checks, const void* value, Id whose) const {
    std::string fault = first_fault(type, value).value_or("");
    if (fault.empty() && checks != nullptr)
      fault = checks->refusal_of(value, {world().charter().settings.data(), whose});
    return fault.empty() ? fault : fmt::format("{}: {}", type.name, fault);
  }

  std::string fault_in_state() const {
    const Survey survey(world());
    const Game& game = world().game();
    std::string fault;
    const auto note = [&](std::string found) { fault = fault.empty() ? std::move(found) : fault; };
    for (const RegionState* region : regions_in(survey)) {
      Survey::each_in(*region, [&](Found found) {
        const Kind& kind = game.kinds[found.kind];
        note(fault_in(*kind.type, kind.checks, state_of(*found.head), found.head->id));
      });
    }
    for (const auto& [id, state] : world().globals().services) {
      const Service& service = game.services[service_of(id)];
      note(fault_in(*service.type, service.checks, state.get(), id));
      if (player_of(id) > playground_.players.back() && player_of(id) != world_builder)
        note(fmt::format("player {} was made up", player_of(id)));
    }
    for (const Player player : playground_.players) {
      for (const Value& part : briefing_for(survey, player))
        note(fault_in(part.type(), nullptr, part.data(), Id::none));
    }
    return fault;
  }

  std::string fault_in_saving() const {
    const auto loaded = load_world(std::array{&world().game()}, save_world(Survey(world())));
    if (!loaded) return loaded.error();
    return Survey(**loaded).hash() == Survey(world()).hash() ? "" : "the save loads to another hash";
  }

  std::string fault_in_serving() {
    Rig& rig = playground_.rig;
    if (const Json seen = rig.json_peers.front().ask({{"type", "look"}}); seen.value("type", "") != "seen")
      return seen.dump();
    const BitsPeer& newcomer = rig.bits();
    rig.tick(20);
    if (newcomer.client.totals().mismatches != 0) return "a newcomer's replica differs";
    return regions_held_by(Survey(world()), newcomer.client.player()).empty() ? "a newcomer gets nothing" : "";
  }

  Playground playground_;
  Random random_;
  // By kind, and by whether they are a newcomer's.
  std::map<std::pair<std::string_view, bool>, std::vector<Id>> recipients_;
  Point landmark_;
};

void expect_unharmed(const Game& game) {
  for (uint64_t seed = 1; seed <= seeds(2); ++seed) {
    PlaygroundFuzz fuzz(game, seed);
    ASSERT_EQ(fuzz.run(), "") << "seed " << seed;
    EXPECT_EQ(fuzz.accepted.size() + fuzz.reserved.size(), fuzz.messages()) << "seed " << seed;
  }
}

TEST(PlaygroundFuzz, FrontierSavesLoadsAndServesWhateverIsSent) { expect_unharmed(frontier::game()); }

TEST(PlaygroundFuzz, DriftSavesLoadsAndServesWhateverIsSent) { expect_unharmed(drift::game()); }

TEST(PlaygroundFuzz, FindsAMessageThatIsNotChecked) {
  Game careless = drift::game();
  const ValueChecks ranges_only = {RangeCheck(type_of<drift::Stored>())};
  careless.bodies[careless.body_number(type_of<drift::Stored>())].checks = &ranges_only;
  EXPECT_TRUE(PlaygroundFuzz(careless, 1).run().starts_with("after stored: "));
}

}  // namespace
}  // namespace myriad::testing
