// Herd: wild flocks graze, wolves hunt them, and each player whistles sheep home to a pen to be shorn.
#include <myriad/game.h>

using namespace myriad;

constexpr int32_t earshot = tiles(5);
constexpr int32_t pen_radius = tiles(2);
constexpr int32_t elbow_room = 200;
constexpr size_t most_called = 12;
constexpr uint8_t ticks_for_breath = 10;
constexpr uint16_t ticks_to_digest = 300;
constexpr uint32_t ticks_to_grow_wool = 600;

struct Settings {
  int32_t shepherd_speed = 0;
  int32_t sheep_speed = 0;
  int32_t wolf_speed = 0;
  uint16_t whistle_ticks = 0;
  int32_t wool_to_win = 0;
  int32_t flocks = 0;
  int32_t sheep_in_a_flock = 0;
  int32_t wolves = 0;

  static void describe(Describe<Settings>& settings) {
    settings.field("shepherd_speed", &Settings::shepherd_speed).range(1, 128).required();
    settings.field("sheep_speed", &Settings::sheep_speed).range(1, 128).required();
    settings.field("wolf_speed", &Settings::wolf_speed).range(1, 128).required();
    settings.field("whistle_ticks", &Settings::whistle_ticks).required();
    settings.field("wool_to_win", &Settings::wool_to_win).range(1, 1000).required();
    settings.field("flocks", &Settings::flocks).range(0, 2000).required();
    settings.field("sheep_in_a_flock", &Settings::sheep_in_a_flock).range(1, 50).required();
    settings.field("wolves", &Settings::wolves).range(0, 2000).required();
  }
};

struct Walk {
  Point to;

  static void describe(Describe<Walk>& walk) {
    walk.name("walk");
    walk.field("to", &Walk::to).required();
  }
};

// From a player to their shepherd, and from the shepherd to each sheep that hears it.
struct Whistle {
  static void describe(Describe<Whistle>& whistle) { whistle.name("whistle"); }
};

struct Bitten {
  static void describe(Describe<Bitten>& bitten) { bitten.name("bitten"); }
};

struct Grown {
  static void describe(Describe<Grown>& grown) { grown.name("grown"); }
};

struct Shorn {
  static void describe(Describe<Shorn>& shorn) { shorn.name("shorn"); }
};

struct Pen {
  Id shepherd = Id::none;

  void step(Turn& turn) { turn.sleep(); }
  Look look() const { return {.kind = "pen", .radius = pen_radius}; }

  static void describe(Describe<Pen>& pen) {
    pen.name("pen");
    pen.field("shepherd", &Pen::shepherd);
  }
};

struct Shepherd {
  Point goal;
  Point pen;
  bool settled = false;
  bool walking = false;
  uint8_t breathless = 0;
  int32_t wool = 0;

  void step(Turn& turn);

  static Point start(ServiceTurn& turn) {
    Random dice = turn.random(0);
    const Terrain& land = turn.terrain();
    return open_spot(land, dice, tile_centre(land.width() / 2, land.height() / 2), tiles(land.width() / 4));
  }

  Look look() const {
    static constexpr std::string_view names[] = {"wool"};
    return {.kind = "shepherd",
            .radius = 90,
            .striking = breathless == ticks_for_breath,
            .detail_names = names,
            .details = {wool}};
  }

  static void describe(Describe<Shepherd>& shepherd) {
    shepherd.name("shepherd");
    shepherd.field("goal", &Shepherd::goal);
    shepherd.field("pen", &Shepherd::pen);
    shepherd.field("settled", &Shepherd::settled);
    shepherd.field("walking", &Shepherd::walking);
    shepherd.field("breathless", &Shepherd::breathless).range(0, ticks_for_breath);
    shepherd.field("wool", &Shepherd::wool);
  }
};

struct Wolf {
  Point prowl;
  uint16_t digesting = 0;

  void step(Turn& turn);

  static void describe(Describe<Wolf>& wolf) {
    wolf.name("wolf");
    wolf.field("prowl", &Wolf::prowl);
    wolf.field("digesting", &Wolf::digesting).range(0, ticks_to_digest);
  }
};

struct Sheep {
  Point pasture;      // Where a lamb takes its place, so that the flocks never run out.
  bool lamb = false;  // It has no wool yet, and heeds nobody.
  bool growing = false;
  Id leader = Id::none;
  uint16_t heeding = 0;

  bool wakes(View& view) const { return view.any<Wolf>(around(tiles(3))); }

  void step(Turn& turn) {
    const auto& settings = turn.settings<Settings>();
    const Point here = turn.self().at;
    if (lamb && !growing) growing = turn.remind(ticks_to_grow_wool, Grown{});
    for (const Mail& mail : turn.inbox()) {
      if (mail.as<Bitten>()) return give_way_to_a_lamb(turn);
      if (mail.as<Grown>()) lamb = growing = false;
      if (mail.as<Whistle>() && !lamb) leader = mail.sender, heeding = settings.whistle_ticks;
    }
    if (const auto* pen = heeding > 0 ? turn.nearest<Pen>(around(pen_radius)) : nullptr) {
      turn.send_far(pen->state.shepherd, Shorn{});
      return give_way_to_a_lamb(turn);
    }

    Point pull =
        turn.sum<Sheep>(around(elbow_room), [&](const Head& other) { return with_length(here - other.at, 40); });
    if (const auto* wolf = turn.nearest<Wolf>(around(tiles(3)))) pull += with_length(here - wolf->at, 128);
    const auto* shepherd = heeding > 0 ? turn.find<Shepherd>(leader) : nullptr;
    if (shepherd && !within(here, shepherd->at, tiles(1))) pull += with_length(shepherd->at - here, 100);
    heeding = shepherd ? heeding - 1 : 0;
    if (!turn.walk_toward(here + pull * 2, settings.sheep_speed) && pull == Point{} && heeding == 0) turn.sleep();
  }

  void give_way_to_a_lamb(Turn& turn) const {
    turn.spawn_far(Sheep{.pasture = pasture, .lamb = true}, pasture, 0);
    turn.die();
  }

  Look look() const { return {.kind = lamb ? "lamb" : "sheep", .radius = lamb ? 55 : 90, .variant = heeding > 0}; }

  static void describe(Describe<Sheep>& sheep) {
    sheep.name("sheep");
    sheep.field("pasture", &Sheep::pasture);
    sheep.field("lamb", &Sheep::lamb);
    sheep.field("growing", &Sheep::growing);
    sheep.field("leader", &Sheep::leader);
    sheep.field("heeding", &Sheep::heeding);
  }
};

void Shepherd::step(Turn& turn) {
  if (!settled) {
    pen = turn.self().at;
    settled = turn.spawn(Pen{turn.self().id}, pen, turn.self().owner) != Id::none;
  }
  if (breathless > 0) --breathless;
  for (const Mail& mail : turn.inbox()) {
    if (const Walk* walk = mail.as<Walk>()) goal = walk->to, walking = true;
    if (mail.as<Shorn>()) ++wool;
    if (!mail.as<Whistle>() || breathless > 0) continue;
    breathless = ticks_for_breath;
    for (const auto* sheep : turn.several<Sheep>(around(earshot), most_called)) turn.send(*sheep, Whistle{});
  }
  if (walking) walking = turn.walk_toward(goal, turn.settings<Settings>().shepherd_speed);
  if (!walking && breathless == 0) turn.sleep();
}

void Wolf::step(Turn& turn) {
  const int32_t speed = turn.settings<Settings>().wolf_speed;
  const Point here = turn.self().at;
  if (digesting > 0) --digesting;
  const auto* shepherd = turn.nearest<Shepherd>(around(tiles(3)));
  const auto* prey = shepherd || digesting > 0 ? nullptr : turn.nearest<Sheep>(around(tiles(6)));
  if (shepherd) prowl = here + with_length(here - shepherd->at, tiles(4));
  if (prey) prowl = prey->at;
  if (prey && within(here, prey->at, elbow_room)) {
    turn.send(*prey, Bitten{});
    digesting = ticks_to_digest;
  }
  if (!turn.walk_toward(prowl, shepherd || prey ? speed : (speed + 2) / 3)) prowl = turn.open_spot(tiles(7));
}

void populate(Genesis& world) {
  const auto& settings = world.settings<Settings>();
  for (int32_t flock = 0; flock < settings.flocks; ++flock) {
    const Point middle = world.open_spot();
    for (int32_t nth = 0; nth < settings.sheep_in_a_flock; ++nth) {
      const Point at = open_spot(world.terrain(), world.random(), middle, tiles(2));
      world.spawn(Sheep{.pasture = at}, at, 0);
    }
  }
  for (int32_t nth = 0; nth < settings.wolves; ++nth) {
    const Point den = world.open_spot();
    world.spawn(Wolf{.prowl = den}, den, 0);
  }
}

// Makes for any sheep in sight, whistles, and leads them home slowly enough to be followed.
void play(Script& bot) {
  const Survey& survey = bot.survey();
  const auto* me = avatar_of<Shepherd>(survey, bot.player());
  if (!me || (bot.tick() + bot.player()) % 12 != 0) return;
  const Head* stray = nullptr;
  bool followed = false;
  for (const Found found : survey.in_circle(me->at, tiles(9))) {
    const auto* sheep = survey.find<Sheep>(found.head->id);
    if (!sheep || sheep->state.lamb) continue;
    followed |= sheep->state.heeding > 0 && sheep->state.leader == me->id;
    if (!stray || distance(me->at, sheep->at) < distance(me->at, stray->at)) stray = sheep;
  }
  Random dice = bot.random(0);
  if (stray && within(me->at, stray->at, earshot)) bot.issue(Whistle{});
  if (followed) return bot.issue(Walk{me->at + at_most(me->state.pen - me->at, tiles(3))});
  if (stray) return bot.issue(Walk{stray->at});
  if (!me->state.walking) bot.issue(Walk{open_spot(survey.world().terrain(), dice, me->state.pen, tiles(20))});
}

Standing standing(const Survey& survey, Player player) {
  const auto wool_of = [&](Player seat) {
    const auto* shepherd = avatar_of<Shepherd>(survey, seat);
    return shepherd ? shepherd->state.wool : 0;
  };
  int32_t most = 0;
  for (Player seat = 1; seat <= survey.world().charter().seats.scripted; ++seat) most = std::max(most, wool_of(seat));
  Standing result = {.scores = {{"wool", wool_of(player)}}};
  if (most >= survey.settings<Settings>().wool_to_win)
    result.fate = wool_of(player) == most ? Standing::Fate::won : Standing::Fate::lost;
  return result;
}

void define_game(Game& game) {
  game.set_balance<Settings>();
  game.add_avatar<Shepherd, Walk, Whistle>();
  game.add_kinds<Sheep, Wolf, Pen>();
  game.add_messages<Bitten, Grown, Shorn>();
  game.land = {.width = 160, .height = 160};
  game.hides_nothing = true;
  game.populate = populate;
  game.script = play;
  game.standing = standing;
}
