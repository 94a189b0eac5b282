// Wanderers, each of which makes the mistake that the balance names.
#include <myriad/game.h>

using namespace myriad;

enum class Mistake : uint8_t { none, out_of_range, hidden_static, undescribed, meddling, wide_long, dodged_query };

struct Settings {
  Mistake mistake = Mistake::none;

  static void describe(Describe<Settings>& settings) {
    settings.field("mistake", &Settings::mistake)
        .choices({"none", "out_of_range", "hidden_static", "undescribed", "meddling", "wide_long", "dodged_query"});
  }
};

struct Wanderer {
  int32_t mood = 0;
  int32_t forgotten = 0;

  void step(Turn& turn) {
    static int32_t turns_ever = 0;
    turn.walk_toward(turn.open_spot(tiles(3)), 100);
    switch (turn.settings<Settings>().mistake) {
      case Mistake::none:
        mood = turn.count<Wanderer>(around(tiles(6)));
        break;
      case Mistake::out_of_range:
        mood += 100;
        break;
      case Mistake::hidden_static:
        mood = ++turns_ever % 997;
        break;
      case Mistake::undescribed:
        mood = ++forgotten;
        break;
      case Mistake::meddling:
        if (const auto* other = turn.nearest<Wanderer>(around(tiles(6)))) const_cast<int32_t&>(other->state.mood) ^= 1;
        break;
      case Mistake::wide_long:
        if (turn.tick() == 7) mood = sizeof(long);
        break;
      case Mistake::dodged_query:
        mood = 0;
        turn.any<Wanderer>(around(tiles(6)), [&](const Head&) { return ++mood < 0; });
    }
  }

  static void describe(Describe<Wanderer>& wanderer) {
    wanderer.name("wanderer");
    wanderer.field("mood", &Wanderer::mood).range(0, 1000);
  }
};

void define_game(Game& game) {
  game.set_balance<Settings>();
  game.add_kinds<Wanderer>();
  game.populate = [](Genesis& world) {
    for (int nth = 0; nth < 400; ++nth) world.spawn(Wanderer{}, world.open_spot(), 0);
  };
}
