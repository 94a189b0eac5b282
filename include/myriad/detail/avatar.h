// One entity for each player: it appears when they first arrive, comes back if it has died, and takes their orders.
#pragma once

#include "myriad/service.h"
#include "sim/game/command_checks.h"
#include "sim/game/world_creation.h"

namespace myriad {

// Null while the player has none.
template <class State>
const Entity<State>* avatar_of(const Survey& survey, Player player) {
  const Entity<State>* first = nullptr;
  survey.each_owned<State>(player, [&](const Entity<State>& owned) { first = first != nullptr ? first : &owned; });
  return first;
}

namespace detail {

struct AvatarMissed {
  Tick on = 0;

  static void describe(Describe<AvatarMissed>& missed) {
    missed.name("avatar_missed");
    missed.field("on", &AvatarMissed::on);
  }
};

// A service, so that two logins before the birth lands still make one avatar.
template <class State>
struct AvatarMaker {
  Tick born = 0;

  void step(ServiceTurn& turn) {
    for (const Mail& mail : turn.inbox()) {
      const auto* missed = mail.as<AvatarMissed>();
      if (missed == nullptr || missed->on < born) continue;
      turn.spawn(State{}, start(turn), turn.player());
      born = turn.tick() + turn.far_delay();
    }
  }

  static Point start(ServiceTurn& turn) {
    if constexpr (requires { State::start(turn); }) {
      return State::start(turn);
    } else {
      Random random = turn.random(0);
      const Terrain& land = turn.terrain();
      return open_spot(land, random, tile_centre(land.width() / 2, land.height() / 2), tiles(4));
    }
  }

  static void describe(Describe<AvatarMaker>& maker) {
    maker.name("avatar_maker");
    maker.field("born", &AvatarMaker::born);
  }
};

template <class State>
void miss_avatar(Referee& referee) {
  if (avatar_of<State>(referee.survey(), referee.player()) == nullptr)
    referee.post(service_id<AvatarMaker<State>>(referee.player()), AvatarMissed{referee.survey().world().tick()});
}

template <class State, class Order>
void check_order(Referee& referee, const void* command) {
  const Order& order = *static_cast<const Order*>(command);
  for (const Field& field : type_of<Order>().fields) {
    if (field.type.form == Form::position) referee.on_map(field.name, *static_cast<const Point*>(field.in(command)));
  }
  if constexpr (requires { order.check(referee); }) order.check(referee);
  if (const Head* avatar = avatar_of<State>(referee.survey(), referee.player())) return referee.post(avatar->id, order);
  miss_avatar<State>(referee);
}

}  // namespace detail

template <class State, class... Orders>
void Game::add_avatar() {
  static_assert(!HasBody<State>, "in space a game places its players itself: see Game::welcome");
  add_kind<State>();
  add_service<detail::AvatarMaker<State>>();
  add_messages<detail::AvatarMissed, Orders...>();
  (commands.push_back({&type_of<Orders>(), detail::check_order<State, Orders>}), ...);
  welcome = [](Referee& referee, std::string_view /*ticket*/) { detail::miss_avatar<State>(referee); };
  attend = detail::miss_avatar<State>;
  if (most_match_seats != 0) return;
  match_scenario = scenarios.front();
  most_match_seats = default_bots;
}

}  // namespace myriad
