// Everyone walks about one meadow, picking up gems.
#include <myriad/game.h>

using namespace myriad;

// What balance.toml holds. There are no floats: lengths are in steps, 256 to a tile.
struct Settings {
  int32_t speed = 0;
  int32_t gems = 0;

  static void describe(Describe<Settings>& settings) {
    settings.field("speed", &Settings::speed).range(1, 128).required();
    settings.field("gems", &Settings::gems).range(0, 100'000).required();
  }
};

// From a player's page to their hero.
struct Walk {
  Point to;

  static void describe(Describe<Walk>& walk) {
    walk.name("walk");
    walk.field("to", &Walk::to).required();
  }
};

// From a gem to a hero. A rule changes only its own entity, and tells others by messages.
struct Picked {
  static void describe(Describe<Picked>& picked) { picked.name("picked"); }
};

struct Hero {
  Point goal;
  bool walking = false;
  int32_t score = 0;

  void step(Turn& turn) {
    for (const Mail& mail : turn.inbox()) {
      if (const Walk* walk = mail.as<Walk>()) goal = walk->to, walking = true;
      if (mail.as<Picked>()) score += 1;
    }
    if (!walking) return turn.sleep();
    walking = turn.walk_toward(goal, turn.settings<Settings>().speed);
  }

  Look look() const {
    static constexpr std::string_view names[] = {"score"};
    return {.kind = "hero", .radius = 90, .detail_names = names, .details = {score}};
  }

  static void describe(Describe<Hero>& hero) {
    hero.name("hero");
    hero.field("goal", &Hero::goal);
    hero.field("walking", &Hero::walking);
    hero.field("score", &Hero::score);
  }
};

struct Gem {
  // A sleeping gem costs nothing until this is true.
  bool wakes(View& view) const { return view.any<Hero>(around(tiles(1))); }

  void step(Turn& turn) {
    const auto* finder = turn.nearest<Hero>(around(tiles(1)));
    if (!finder) return turn.sleep();
    turn.send(*finder, Picked{});
    turn.spawn(Gem{}, turn.open_spot(tiles(7)), 0);
    turn.die();
  }

  static void describe(Describe<Gem>& gem) { gem.name("gem"); }
};

void define_game(Game& game) {
  game.set_balance<Settings>();
  game.add_avatar<Hero, Walk>();
  game.add_kinds<Gem>();
  game.add_messages<Picked>();

  game.land = {.width = 96, .height = 96};
  game.populate = [](Genesis& world) {
    for (int32_t nth = 0; nth < world.settings<Settings>().gems; ++nth) world.spawn(Gem{}, world.open_spot(), 0);
  };
  // How the computer plays: in matches, in `./run bots` and in `./run check-rules`.
  game.script = [](Script& bot) {
    Random dice = bot.random(0);
    if (dice.chance(1, 30))
      bot.issue(Walk{open_spot(bot.survey().world().terrain(), dice, tile_centre(48, 48), tiles(30))});
  };
}
