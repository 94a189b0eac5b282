// Must not compile, for three reasons.
#include <myriad/game.h>

using namespace myriad;

struct Pace {
  Bounded<float, 2> speeds;
};

struct Floater {
  Pace undescribed;

  void step(Turn&) {}
  static void describe(Describe<Floater>&) {}
};

struct Meddler {
  int32_t health = 0;
  const Head* rival = nullptr;

  void step(Turn& turn) { turn.nearest<Meddler>(around(tiles(1)))->state.health = 0; }
  static void describe(Describe<Meddler>&) {}
};

void define_game(Game& game) { game.add_kinds<Floater, Meddler>(); }
