// Every name that docs/authors/compatibility.md promises, used as a game would, after only the header that promises it.
// It is compiled and linked, and never run. A line may be added here, but changing one breaks somebody's game.
#include "myriad/rules.h"

namespace promised {

using namespace myriad;

template <class Expected>
void is(const std::type_identity_t<Expected>& /*value*/) {}
void used(const auto&... /*values*/) {}

struct OldNote {
  int32_t step = 0;

  static void describe(Describe<OldNote>& note) { note.field("step", &OldNote::step); }
};

struct Note {
  enum class Tone : uint8_t { low, high };

  uint64_t request = 0;
  uint64_t reply_to = 0;
  Tone tone = Tone::low;
  Point step;
  std::vector<Player> players;

  static void describe(Describe<Note>& note) {
    note.name("note");
    note.sent_by({Sender::player, Sender::entity, Sender::service});
    note.server_only();
    note.secret();
    note.reliable();
    note.frequent();
    note.standing();
    note.request();
    note.reply();
    note.renamed_from("memo");
    note.convert(+[](const OldNote& old, Note& now) { now.step = {old.step, 0}; });
    note.convert<OldNote>(2, [](const OldNote& old, Note& now) { now.step.y = old.step; });
    note.field("tone", &Note::tone).choices({"low", "high"}).renamed_choice("deep", "low").required();
    note.field("step", &Note::step).offset().since(2).renamed_from("pace");
    note.field("players", &Note::players).range(0, last_player).at_most(default_capacity);
  }
};

struct Pawn {
  Bounded<Id, 4> friends;
  Secret<int32_t> purse;

  void step(Turn& turn);
  bool wakes(View& view) const;
  void hear(Turn& /*turn*/, const Mail& /*follow_up*/) {}
  void removed(Turn& /*turn*/) const {}
  void arrived(Arrival& arrival);
  void validate(Validator& check) const;
  Stowage stowage(const Note& /*settings*/) const { return {.room = 1, .bulk = 1, .chattel = false}; }
  Look look(const Note& /*settings*/) const {
    return {"pawn", "idle", 1, 1, 1, Id::none, false, false, 0, 0, 0, std::span<const std::string_view>(), {1, 2}};
  }
  static Point start(ServiceTurn& /*turn*/) { return {}; }
  static void describe(Describe<Pawn>& pawn) { pawn.field("purse", &Pawn::purse); }
};

void state(const Entity<Pawn>& pawn, const Value& value, const Look& look, Bounded<Id, 4> list) {
  const Head& head = pawn;
  used(pawn.state, raw(head.id), head.at, head.owner, head.idle, head.gone, head.moved, head.held());
  used(look.kind, look.activity, look.radius, look.health, look.most_health, look.target, look.striking, look.veiled,
       look.variant, look.progress, look.banner, look.detail_names, look.details);
  used(list.push_back({}), list.size(), list.empty(), list.full(), list.front(), list.back(), list[0], list.data(),
       list.begin(), list.end(), Bounded<Id, 4>::capacity());
  list.erase_if([](Id id) { return id == Id::none; });
  list.pop_front();
  list.resize(1);
  list.clear();
  is<const Note*>(Value::of(Note{}).as<Note>());
  is<bool>(value && same_value(type_of<Note>(), value.data(), value.data()));
  const Result<Tick> result = Error{"why"};
  used(result ? *result : 0, result.error(), Error{}.message);
}

bool Pawn::wakes(View& view) const {
  const auto wanted = [](const Entity<Pawn>& other) { return other.owner != 0; };
  const Area area = in_box({-1, -1}, {1, 1}).of_strangers();
  used(view.self(), view.settings<Note>(), view.record<Note>(view.self()), view.reveal(purse));
  is<const Entity<Pawn>*>(view.find<Pawn>(Id::none));
  is<const Entity<Pawn>*>(view.nearest<Pawn>(area, wanted));
  is<const Entity<Pawn>*>(view.best<Pawn>(area, [](const Entity<Pawn>& /*other*/) { return std::optional(1L); }));
  is<std::vector<const Entity<Pawn>*>>(view.several<Pawn>(area, 3, wanted));
  is<Point>(view.sum<Pawn>(area, [](const Entity<Pawn>& other) { return other.at; }));
  is<int32_t>(view.count<Pawn>(area, wanted));
  const GroundWindow& ground = view.ground();
  used(ground.fits({}, 1), ground.slide({}, {}, 1), ground.clear_line({}, {}, 1), ground.nearest_fit({}, 1, 2));
  used(GroundWindow::margin_tiles);
  return view.any<Pawn>(around(tiles(1)));
}

void Pawn::step(Turn& turn) {
  const Id id = service_id<Note>(player_of(turn.self().id));
  for (const Mail& mail : turn.inbox()) {
    used(mail.sender, mail.request(), mail.as<Removal>(), turn.reply(mail, Note{}), wakes(turn));
    turn.because(mail);
  }
  used(turn.tick(), turn.random(0), turn.lot(id, id), turn.holder(), turn.map(), turn.place());
  used(turn.walk_toward({}, 1), turn.open_spot(1), turn.send(turn.self(), Note{}), turn.send_far(id, Note{}));
  used(turn.remind(1, Note{}), turn.ask(id, Note{}), turn.echo_back(Note{}));
  used(turn.spawn(Pawn{}, {}, 1), turn.spawn_far(Pawn{}, {}, 1), turn.set_built(TileRect{0, 0, 1, 1}, true));
  used(turn.repaint({}, 1, set_of(Ground::forest), Ground::ash));
  used(turn.transfer({Passage::into(id, id, id), Passage::out(id, id), Passage::onto(id, id, {})}));
  used(turn.open_map(OpenMap{.width = 1, .height = 1, .tile_millimetres = 1, .tiles = {}}));
  used(turn.close_map(CloseMap{.unless_visited = true}));
  turn.move_to({});
  turn.sleep();
  turn.die();
}

void Pawn::validate(Validator& check) const {
  check.index("friends", friends.size(), check.settings<Note>().players.size());
  check.range("purse", 1, 0, 2);
  check.player("owner", 1);
  check.needs_sender("a pawn");
  check.refuse("why");
}

void Pawn::arrived(Arrival& arrival) {
  used(arrival.self(), arrival.holder(), arrival.is_root(), arrival.terrain(), arrival.tick_for(1), arrival.refused());
  used(friends, arrival.settings<Note>(), arrival.origin_settings<Note>());
  uint8_t number = 0;
  arrival.match_by_name(number, std::vector<Marker>(), std::vector<Marker>());
  arrival.send_far(Id::none, Note{});
  arrival.refuse("why");
}

void mail(const Undeliverable& back, const GroundEdit& edit, const Moved& moved, const Barred& barred,
          const MapOpened& opened, const Atlas& atlas) {
  using enum Barred::Reason;
  const Chart& chart = opened;
  used(back.to, back.message, back.request, edit.x, edit.y, edit.width, edit.height, edit.built, MapClosed{});
  used(moved.what, moved.from, moved.to, moved.at, moved.evicted, barred.what, barred.reason);
  used(gone, elsewhere, no_such_place, full, cycle, too_deep, no_map);
  used(chart.keeper, chart.origin, chart.width, chart.height, chart.tile_millimetres, chart.closed_at, chart.outlet);
  used(atlas.charts, atlas.at({}), atlas.kept_by(Id::none));
}

void numbers(Point a, Fixed f, Angle angle, Bounds box) {
  static_assert(steps_per_tile == 256 && tile_centre(1, 0) == Point{384, 128} && tile_of(-1) == -1);
  used(a.x, a.y, -a + a * 2 - a / 2, max_world_tiles, square(1), dot(a, a), cross(a, a), length(a), length_squared(a));
  used(distance(a, a), distance_squared(a, a), within(a, a, 1), with_length(a, 1), at_most(a, 1), floor_sqrt(4));
  box.add(a);
  used(box.low, box.high, box.grown(1), box.empty(), box.contains(a), box.overlaps(box));
  is<Fixed>(abs(f) * sqrt(f) / Fixed::ratio(1, 2) + Fixed::from_int(1) - Fixed::lowest() + Fixed::highest());
  used(f.raw, f.floor(), f.round(), angle.raw, angle.radians(), sin(angle), cos(angle));
  is<Angle>(atan2(f, f) + atan2(1, 1) - Angle::from_degrees(1) + Angle::from_radians(f));
  Random random(1, 2, 3);
  used(random.next(), random.below(2), random.between(1, 2), random.chance(1, 2), hash_of(1, 2), scramble(1));
}

void ground(Terrain& terrain, const Marker& marker) {
  using enum Ground;
  used(grass, meadow, sand, dirt, ford, ice, ash, mud, water, forest, cliff, rock, flood, nothing, blocks(rock));
  const Tile tile = terrain.tile(0, 0);
  const ChunkKey key = chunk_of_tile(chunk_tiles, 0);
  const Chunk& chunk = terrain.chunk(key);
  used(tile.ground(), tile.height(), tile.bits, Tile(rock, 1), key.x, key.y, chunk.at(0, 0), chunk.built,
       chunk.blocked);
  used(terrain.width(), terrain.height(), terrain.contains({}), terrain.first_inner_row(), terrain.blocked(0, 0));
  terrain.set_built({}, true);
  terrain.repaint({}, GroundSet{1}, mud);
  const Map map = {Terrain(TerrainSpec{.width = 1, .height = 1, .generated = true, .seed = 1}), {marker}};
  used(map.terrain, map.markers, marker.type, marker.name, marker.at, marker.properties, footprint_half(max_unit_size));
}

}  // namespace promised

#include "myriad/vectors.h"

namespace promised {

void vectors(Vec2 flat, Vec3 deep, Wide wide) {
  used(flat.x, flat.y, deep.z, flat + flat * flat.x, deep - deep / deep.z, normalised(flat), normalised(deep));
  is<Wide>(dot(flat, flat) + cross(flat, flat) * length(deep) - length_squared(deep) / Wide::from_fixed(flat.x));
  used(cross(deep, deep), wide.raw, wide.floor(), wide.to_fixed(), Wide::from_int(1), Wide::product(flat.x, flat.y));
}

}  // namespace promised

#include "myriad/space.h"

namespace promised {

struct Ship {
  RigidBody body;

  void step(Turn& turn) {
    for (const Contact& contact : turn.contacts()) used(body_of(*contact.other), contact.when, View::as<Ship>(contact));
    used(rebound(body, turn.contacts(), unit_one), turn.nearest<Ship>(around(space_reach)), turn.spawn(*this, 1));
    fly(body, turn.sky(), Long3{}, Long3{});
  }
  void glide(const Value& /*control*/, const Sky& /*sky*/, const Note& /*settings*/) {}
  static void describe(Describe<Ship>& ship) { ship.field("body", &Ship::body); }
};

void space(const RigidBody& body, const Sky& sky, const Celestial& sun, Long3 v) {
  static_assert(metres(1) == 1 << metre_shift && kilometres(1) == metres(1000) && in_metres(metres(2)) == 2);
  used(body.at, body.velocity, body.spin, body.facing, body.radius, body.mass, body.frame, body.solid);
  const RestFrame& frame = sky.frame(no_frame);
  used(frame.at, frame.velocity, frame.acceleration, velocity_shift, astronomical_unit, most_celestials);
  used(sky.frame_at(v), sky.gravity_on(body), sky.is_underground(body), celestial_at(sky.celestials(), 0, sky.tick()));
  used(sun.name, sun.kind, sun.parent, sun.radius_metres, sun.gravity, sun.influence_metres, sun.orbit_metres,
       sun.phase, sun.tilt, sun.turn_per_tick, turn_per_tick(1, 1, 30));
  is<Int128>(dot(v, v));
  used(v.x, v.y, v.z, -v + v * 2 - v / 2, v << 1, v >> 1, multiply_shift(1, 1, unit_shift), wide_sqrt(4), extent(v));
  used(scaled(v, 1), along(v, v), cross(v, v), direction_of(v), length(v), distance(v, v), within(v, v, 1));
  const Polar split = polar(with_length(at_most(v, 1), 1));
  const Quaternion facing = facing_along(split.direction).inverse() * Quaternion{};
  const CirclePoint point = on_circle(0);
  used(split.length, facing.w, rotate(facing, forward(facing)), point.cosine, point.sine, circle_shift);
}

}  // namespace promised

#include "myriad/service.h"

namespace promised {

struct Ledger {
  static void step(ServiceTurn& turn) {
    used(turn.tick(), turn.far_delay(), turn.player(), turn.random(0), turn.settings<Note>(), turn.terrain());
    used(turn.ask(Id::none, Note{}), turn.spawn(Pawn{}, {}, 1), turn.spawn(Ship{}, 1));
    turn.send_far({Id::none, Id::none}, Note{});
    turn.reply(turn.inbox()[0], Note{});
    turn.because(turn.inbox()[0]);
    turn.remind(1, Note{});
    turn.transfer({});
    turn.publish(Note{});
    turn.tell(Note{});
    Navigator& navigator = turn.navigator();
    const Route route = navigator.find(RouteRequest{.from = {}, .to = {}, .size = 1, .most_work = 1});
    used(route.points, route.end, route.work, RouteEnd::reached, RouteEnd::unreachable, RouteEnd::out_of_work);
    const ChunkOverlay overlay = {.key = {}, .blocked = {}, .opened = {}};
    used(navigator.with_overlay({&overlay, 1}).clear_line({}, {}, 1), turn.terrain().originally_blocked(0, 0));
    used(navigator.clear_line({}, {}, 1), Navigator(turn.terrain()).nearest_fit({}, 1, 1));
  }
  static void describe(Describe<Ledger>& ledger) { ledger.name("ledger"); }
};

}  // namespace promised

#include "myriad/game.h"

namespace promised {

static_assert(std::is_same_v<decltype(define_game), void(Game&)> && std::is_same_v<decltype(own_game), const Game&()>);

struct Order : Note {
  static void check(Referee& referee) {
    used(referee.player(), referee.survey(), referee.refused(), referee.on_map("to", {}), most_entities_per_command);
    is<std::vector<const Entity<Pawn>*>>(referee.own<Pawn>({Id::none}));
    is<Found>(referee.seen(Id::none));
    referee.post(Id::none, Note{});
    referee.transfer({});
    referee.refuse("why");
  }
  static void describe(Describe<Order>& order) { order.name("order"); }
};

std::optional<Error> create(const WorldOptions& options, Genesis& genesis) {
  used(options.scenario, options.units, options.seed, options.map, options.balance);
  const MatchTerms terms = options.match.value_or(MatchTerms{{MatchSeat{.team = 1, .difficulty = ""}}, ""});
  used(terms.seats, terms.victory);
  genesis.begin(Terrain(), Note{}, Seats{.scripted = 1, .open = 1});
  used(genesis.settings<Note>(), genesis.open_spot(), open_spot(genesis.terrain(), genesis.random(), {}, 1));
  genesis.post(genesis.stow(Pawn{}, genesis.spawn(Pawn{}, {}, 1, true), 1), Note{});
  genesis.spawn(Ship{}, 1);
  return std::nullopt;
}

Standing standing(const Survey& survey, Player player) {
  const Found found = survey.find(Id::none);
  used(found.head, found.as<Pawn>(), survey.find<Pawn>(Id::none), survey.look(found), avatar_of<Pawn>(survey, player));
  used(survey.settings<Note>(), survey.record<Note>(player), survey.service<Ledger>(player), survey.atlas());
  survey.each_owned<Pawn>(player, [](const Entity<Pawn>& /*pawn*/) {});
  used(survey.in_box({}), survey.in_circle({}, 1), survey.holder_of(Id::none), survey.outermost(Id::none));
  used(survey.bulk_of(survey.contents(Id::none)), survey.held_by(player), survey.stowage(found));
  used(survey.is_open_to(player, Id::none), survey.sharing_sight_with(player), survey.seen_by(player));
  used(survey.sees(player, Point{}), survey.sees(player, found), survey.region(region_of({})));
  for (const Region* region : survey.regions_held_by(player)) {
    const RegionKey key = region->key;
    used(key.x, key.y, key.corner(), key.centre(), key.chunk(), key.is_hold(), key.side_of(key) == regions_around);
    Survey::each_in(*region, [](Found /*inside*/) {});
  }
  const World& world = survey.world();
  used(world.tick(), world.terrain(), world.charter().seed, world.charter().seats, world.records().size());
  for (const auto& [owner, record] : world.records()) is<Player>(owner);
  used(Standing::Fate::won, Standing::Fate::lost);
  return {.fate = Standing::Fate::playing, .scores = {Score{.name = "gems", .points = 1}}};
}

void define(Game& game) {
  game.set_balance<Note>();
  game.set_settings<Note>();
  game.set_record<Note>();
  game.add_kind<Pawn, Note>();
  game.add_kinds<Pawn, Ship>();
  game.add_avatar<Pawn, Order>();
  game.add_messages<Note>();
  game.add_commands<Order>();
  game.add_service<Ledger>();
  game.add_places();
  game.name = game.default_balance = game.match_scenario = "text";
  game.hides_nothing = true;
  game.workloads = game.scenarios = game.victories = game.difficulties = {"one", "two"};
  game.source_hash = game.far_delay = game.most_match_seats = game.version = 1;
  game.ticks_per_second = game.reach = game.longest_step = game.sight = 1;
  game.space = SpaceRules{.celestials = [](const void*) { return std::span<const Celestial>(); },
                          .shapes = [](const void*) { return std::vector<std::string_view>(); },
                          .avatar = [](const Survey&, Player) { return Id::none; }};
  game.balance = &type_of<Note>();
  game.check_balance = [](const Value&) { return std::optional<Error>(); };
  game.rebalance = [](const Value& settings, const Value&) -> Result<Value> { return settings; };
  game.land = {128, 128};
  game.populate = [](Genesis&) {};
  game.create = create;
  game.make = [](const Value&, std::string_view, Point) { return Value(); };
  game.welcome = [](Referee&, std::string_view) {};
  game.attend = [](Referee&) {};
  game.briefing = [](const Survey&, Player) { return std::vector<Value>(); };
  game.allies = [](const void*) { return std::span<const Player>(); };
  game.stewarded = [](const Survey&) { return std::vector{world_builder}; };
  game.standing = standing;
  game.script = [](Script& script) {
    used(script.survey(), script.player(), script.tick(), script.random(0));
    used(script.notice<Order>(), script.take_commands());
    script.issue(Order{});
    script.issue(Value());
  };
}

}  // namespace promised

#include "myriad/maps.h"

namespace promised {

Map maps(Tile tile) {
  MapBuilder builder({.width = 8, .height = 8});
  builder.fill(tile).rectangle({}, tile).disc({1, 1}, 1, tile).line({}, {1, 1}, 1, tile).road({{1, 1}}, 1).mark({});
  is<bool>(builder.draw({}, "#"));
  return builder.build();
}

}  // namespace promised

#include "myriad/ai.h"

namespace promised {

Reading gauge(const Survey& /*survey*/, Found /*found*/) {
  return {.strength = 1, .works = 1, .wealth = 1, .fighting = true};
}

void summaries(const Survey& survey, SummaryMap& map) {
  const RegionSummary region = summarise(survey, {}, {}, gauge);
  const SideSums side = region.against({});
  used(side.owner, side.strength, side.works, region.bands, region.sides, region.wealth, region.open_tiles,
       region.regions, region.fought_at);
  map.put({}, region);
  map.erase({});
  used(SummaryMap::fighting_memory_ticks);
  used(map.follow(survey.world(), gauge), map.catch_up(survey, gauge), map.cells(0), SummaryMap::regions_a_side(1));
  is<const Summary*>(map.find(0, {}));
  used(map.best({.from = {}, .radius = 1, .may_hold = {}, .drawback = {}}).region);
  used(map.weakest_rich_area({}, 1, 1, {}, 1).region, map.armies_of(1));
  for (const Army& army : merge_armies(std::array{Band{.at = {}, .strength = 1, .units = 1}})) used(army.members);
}

void analysis(const Terrain& terrain) {
  const GroundPatch patch = GroundPatch::of(terrain, {}, GroundPatch::Buildings::ignored);
  const Analysis found = analyse(patch);
  used(patch.is_open({}), patch.is_clear({}, 1), patch.centre_of(patch.tile_under({})), found.area_of);
  used(found.areas[0].centre, found.areas[0].clearance_tiles, found.chokes[0].at, found.chokes[0].width_tiles);
  used(patch.size(), patch.tile_at(0), found.areas[0].tile_count);
  const Siting siting(patch, {});
  used(siting.analysis(), siting.plots(1, 1, 1), siting.guard_post({}, 1), siting.outlooks(1, 1));
}

void jobs(Game& game, const Survey& survey) {
  const Duty duty = {.name = "think",
                     .brief_type = &type_of<Note>(),
                     .reads = Duty::Reads::regions,
                     .brief = [](const Survey&, Player) { return Value(); },
                     .perform = [](const Survey&, const Value&) { return std::vector<Value>(); }};
  used(perform_duties(survey, 1, std::array{duty}), Duty::Reads::nothing, Duty::Reads::holds);
  static const Jobs all = {
      .covers = [](const Survey&, Player) { return true; },
      .table = {JobKind{.duty = duty, .commands = command_types<Order>(), .brief_is_public = true}}};
  game.jobs = &all;
}

}  // namespace promised

#include "myriad/testing.h"

namespace promised {

void testing(const Game& game) {
  TestWorld world(game, {.scenario = "", .seed = 1, .balance = "", .empty = false});
  const Id id = world.spawn(Pawn{}, {}, TestWorld(game).join());
  world.send(id, Note{});
  world.command(1, Order{});
  world.step(2);
  is<std::string>(world.refusal(1, Order{}));
  used(world.get<Pawn>(id), world.avatar<Pawn>(1), world.all<Pawn>(), world.alive(id), world.survey());
}

}  // namespace promised

#include "myriad/client.h"

// Bindings in other languages repeat these layouts by hand.
static_assert(MYRIAD_ABI == 1 && MYRIAD_ENDED == 3 && MYRIAD_VEILED == 32 && sizeof(MyriadChunk) == 1032);
static_assert(sizeof(MyriadEntity) == 128 && offsetof(MyriadEntity, facing) == 40 &&
              offsetof(MyriadEntity, flags) == 72 && offsetof(MyriadEntity, details) == 96);
static_assert(offsetof(MyriadFrame, entities) == 32 && sizeof(MyriadFrame) == 48 + 6 * sizeof(void*));
static_assert(std::is_same_v<decltype(myriad_session_abi), uint32_t()>);
static_assert(
    std::is_same_v<decltype(myriad_session_open), MyriadSession*(uint32_t, const char*, const char*, const char*)>);
static_assert(std::is_same_v<decltype(myriad_session_close), void(MyriadSession*)>);
static_assert(std::is_same_v<decltype(myriad_session_send), uint32_t(MyriadSession*, const char*)>);
static_assert(std::is_same_v<decltype(myriad_session_next_message), const char*(MyriadSession*)>);
static_assert(std::is_same_v<decltype(myriad_session_frame), const MyriadFrame*(MyriadSession*)>);
