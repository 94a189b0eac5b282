// The service and the checks behind `Game::add_avatar`.
#pragma once

#include "myriad/service.h"
#include "myriad/sim/genesis.h"
#include "myriad/sim/referee.h"

namespace myriad::detail {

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

}  // namespace myriad::detail
