#include "targets.h"

#include <algorithm>

#include "base/toml_file.h"
#include "client/client.h"
#include "client/view/draw_list.h"
#include "import/map_samples.h"
#include "import/scenario_file.h"
#include "net/address/address.h"
#include "net/http/header_text.h"
#include "net/http/http_router.h"
#include "net/http/url.h"
#include "protocol/session/frames.h"
#include "protocol/session/json_frames.h"
#include "server/accounts/names.h"
#include "server/admin/admin_messages.h"
#include "server/config.h"
#include "server/worker.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"
#include "sim/save/save.h"
#include "store/journal/entry.h"
#include "support/frontier_worlds.h"

namespace myriad::testing {
namespace {

using Inputs = std::vector<std::string>;

constexpr std::string_view between_frames = "<next frame>";
constexpr size_t inputs_per_tick = 8;
constexpr Tick journaled_tick = 9;
constexpr size_t save_magic_bytes = 8;
constexpr size_t save_checksum_bytes = 8;

void play(Simulation& world, int ticks) {
  for (; ticks > 0; --ticks) world.advance(scripted_inputs(Survey(world)));
}

// What is accepted piles up in it, as in a served world.
Simulation& arena() {
  static const std::unique_ptr<Simulation> world = scenario("battle", 60);
  return *world;
}

std::vector<Value> sample_requests() {
  std::vector<Id> units;
  Survey(arena()).each_owned<frontier::Unit>(1, [&](const Head& unit) { units.push_back(unit.id); });
  const frontier::Command command = {units};
  return {Value::of(protocol::Login{
              "ada", "correct horse", true, "00ff", {protocol::rules_hash(frontier::game())}, "code", 7}),
          Value::of(protocol::Register{"Zoë", "correct horse"}),
          Value::of(protocol::Resend{{tile_centre(32, 64)}}),
          Value::of(protocol::LookAround{}),
          Value::of(frontier::Move{command, tile_centre(100, 120)}),
          Value::of(frontier::Patrol{command, tile_centre(130, 128)}),
          Value::of(frontier::Escort{command, units.at(0), {300, -200}}),
          Value::of(frontier::Attack{command, units.at(1)}),
          Value::of(frontier::Stop{command})};
}

Inputs request_seeds(bool json) {
  Inputs seeds;
  for (const Value& body : sample_requests()) {
    seeds.push_back(json ? R"({"id":3,)" + protocol::json_reply({0, body}).substr(1)
                         : protocol::request_frame(&frontier::game(), {3, body}));
  }
  return seeds;
}

bool obey(const Value& request) {
  EXPECT_EQ(first_fault(request.type(), request.data()), std::nullopt);
  if (std::ranges::count(frontier::game().commands, &request.type(), &CommandType::type) == 0) return true;
  static std::vector<Input> waiting;
  if (auto inputs = check_command(Survey(arena()), 1, request)) std::ranges::move(*inputs, std::back_inserter(waiting));
  if (waiting.size() >= inputs_per_tick) arena().advance(std::exchange(waiting, {}));
  return true;
}

bool read_binary_request(const std::string& frame) {
  const auto request = protocol::read_request_frame(frontier::game(), frame);
  if (!request) return false;
  // Any bytes pass as a login under other rules, and those would crowd the commands out of the corpus.
  static const uint64_t rules = protocol::rules_hash(frontier::game());
  const auto* login = request->body.as<protocol::Login>();
  return obey(request->body) && (login == nullptr || std::ranges::count(login->rules, rules) != 0);
}

bool read_json_request(const std::string& frame) {
  const protocol::ParsedRequest parsed = protocol::read_json_request(&frontier::game(), frame);
  protocol::json_reply({parsed.request.id, Value::of(protocol::Refused{parsed.error})});
  return parsed.error.empty() && obey(parsed.request.body);
}

Inputs server_frame_seeds(ReplicationMode mode) {
  const std::unique_ptr<Simulation> world = scenario("battle", 60);
  play(*world, 40);
  const Point own = regions_held_by(Survey(*world), 1).at(0)->bounds.low;
  world->advance({{{.body = Value::of(GroundEdit{{tile_of(own.x) - 3, tile_of(own.y) - 3, 2, 2}, true})}}});
  Worker worker(*world, {mode});
  std::string frames = worker.replicator().add_viewer({1, 1}, {});
  frames.append(between_frames)
      .append(protocol::reply_frame(world->game(), {1, Value::of(protocol::Welcome{Id{1}, 40, "00ff"})}));
  for (int tick = 0; tick < 22; ++tick)
    frames.append(between_frames).append(worker.advance(scripted_inputs(Survey(*world))).at(0).frame);
  return {frames};
}

bool receive_frames(const std::string& frames) {
  Client client({&frontier::game()}, 1);
  for (size_t start = 0; start < frames.size();) {
    const size_t end = std::min(frames.find(between_frames, start), frames.size());
    if (!client.receive(std::string_view(frames).substr(start, end - start))) return false;
    start = end + between_frames.size();
  }
  if (client.replica() == nullptr) return true;
  DrawList list;
  client.replica()->fill(list, client.viewer());
  client.replica()->survey(client.viewer());
  return true;
}

// Without the magic and the checksum, which `load_repaired` puts back.
std::string save_after(int ticks) {
  const std::unique_ptr<Simulation> world = scenario("battle", 60);
  play(*world, ticks);
  const std::string save = save_world(Survey(*world));
  return save.substr(save_magic_bytes, save.size() - save_magic_bytes - save_checksum_bytes);
}

bool load_repaired(const std::string& body) {
  BitWriter checksum;
  checksum.bits(hash_text(body), 64);
  const std::array games = {&frontier::game()};
  const auto world = load_world(games, "MYRIADWD" + body + checksum.take());
  if (!world) return false;
  play(**world, 3);
  save_world(Survey(**world));
  return true;
}

// Most of a small save is the description of its fields, which would take most of the damage.
const std::string& save_heading() {
  static const std::string header = [] {
    const std::string early = save_after(1);
    return std::string(early.begin(), std::ranges::mismatch(early, save_after(2)).in1);
  }();
  return header;
}

Inputs journal_seeds() {
  const std::unique_ptr<Simulation> world = scenario("battle", 60);
  std::vector<Input> inputs;
  for (; inputs.empty(); world->advance()) inputs = scripted_inputs(Survey(*world));
  for (Input& input : inputs) input.due = journaled_tick;
  const std::array marks = {AppliedRequest{.player = 1, .client = 7, .request = 300, .tick = journaled_tick}};
  return {write_entry(world->game(), journaled_tick, inputs, marks)};
}

bool read_journal_entry(const std::string& bytes) {
  const Result<JournalEntry> entry = read_entry(frontier::game(), journaled_tick, bytes);
  if (!entry) return false;
  for (const Input& input : entry->inputs) EXPECT_EQ(first_fault(input.body.type(), input.body.data()), std::nullopt);
  return true;
}

bool read_map(const std::string& text) {
  const MapFile file = parse(text, {{"t.tsx", "<tileset>" + xml_tiles + "</tileset>"},
                                    {"o.tx", "<template><object type='start' width='5'/></template>"}});
  return file.map.terrain.width() >= 0;
}

Inputs tmx_seeds() {
  Inputs seeds = {tmx(2, 2,
                      csv("1,2147483650,3,4") +
                          "<group offsetx='10'><objectgroup><object gid='6' x='0' y='10' width='10' height='10'/>"
                          "<object template='o.tx' x='5' y='5' rotation='90'/><object type='water' x='1' "
                          "y='1'><polygon points='0,0 9,0 9,9'/></object></objectgroup></group>"),
                  tmx(2, 2,
                      "<tileset firstgid='9' source='t.tsx'/><layer><data encoding='csv'><chunk x='-16' y='0' "
                      "width='2' height='1'>10,2</chunk></data></layer>",
                      "infinite='1'")};
  for (const auto& [compression, data] : packed_ids) seeds.push_back(tmx(2, 2, base64(compression, data)));
  return seeds;
}

Inputs tmj_seeds() {
  return {
      tmj(2, 2,
          R"({"type":"tilelayer","data":[1,2147483650,3,4]},{"type":"group","layers":[{"type":"objectgroup","objects":[)"
          R"({"type":"start","x":5,"y":5},{"gid":6,"x":0,"y":10,"width":10,"height":10,"rotation":90}]}]})"),
      tmj(2, 2,
          R"({"type":"tilelayer","encoding":"base64","compression":"zlib","data":")" + packed_ids.at("zlib") + "\"}"),
      tmj(2, 2, R"({"type":"tilelayer","chunks":[{"x":-16,"y":0,"width":2,"height":1,"data":[1,2]}]})",
          R"("infinite":true,)")};
}

bool read_balance(const std::string& text) {
  const Game& game = frontier::game();
  return static_cast<bool>(game.rebalance(arena().charter().settings,
                                          parse_rule_file(*game.balance, text, "balance.toml", game.check_balance)));
}

// One line for each field of a request.
bool answer_headers(const std::string& text) {
  std::vector<std::string> lines;
  for (const std::string_view line : net::split_list(text, '\n')) lines.emplace_back(line);
  lines.resize(7);
  net::HttpRouter router({.subprotocols = {"myriad.json"},
                          .page_directory = MYRIAD_SOURCE_DIR "/docs",
                          .allowed_origins = {"https://play.example"},
                          .trusted_proxies = {"10.0.0.1"}});
  const auto answer =
      router.answer({"GET", lines[0], true, lines[1], lines[2], lines[3], lines[4], true, lines[5], lines[6]},
                    {.address = "10.0.0.1"});
  if (const auto* response = std::get_if<net::Response>(&answer)) return response->status < 400;
  const std::string& address = std::get<net::Upgrade>(answer).address;
  EXPECT_EQ(net::canonical_address(address), address);
  return true;
}

std::function<Inputs()> just(const Inputs& seeds) {
  return [seeds] { return seeds; };
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> targets = {
      {"binary_request", 5000, [] { return request_seeds(false); }, read_binary_request},
      {"json_request", 5000, [] { return request_seeds(true); }, read_json_request},
      {"server_frames", 400, [] { return server_frame_seeds({Fog::open}); }, receive_frames},
      {"streamed_frames", 1500, [] { return server_frame_seeds({}); }, receive_frames},
      {"save", 200, [] { return Inputs{save_after(60)}; }, load_repaired},
      {"saved_state", 400, [] { return Inputs{save_after(60).substr(save_heading().size())}; },
       [](const std::string& state) { return load_repaired(save_heading() + state); }},
      {"journal_entry", 2000, journal_seeds, read_journal_entry},
      {"map", 3000, just({"type octile\nheight 3\nwidth 4\nmap\n.@T.\n.SW.\nG..O\n"}), read_map},
      {"scen", 3000, just({"version 1\n0\ta.map\t8\t8\t1\t2\t6\t7\t7.07\n1\ta b.map\t8\t8\t0\t0\t3\t0\t3\n"}),
       [](const std::string& text) { return !parse_route_problems(text, "a.scen", Terrain({8, 8})).empty(); }},
      {"tmx", 3000, tmx_seeds, read_map},
      {"tmj", 3000, tmj_seeds, read_map},
      {"balance", 1500, [] { return Inputs{std::string(frontier::game().default_balance)}; }, read_balance},
      {"config", 1500,
       just({"[network]\nport = 80\ntrusted_proxies = [\"::1\"]\n[accounts]\nsign_up = 'invite'\n[limits]\naccounts = "
             "10\n[storage]\ndata = \"wörld\" # é\n"}),
       [](const std::string& text) { return static_cast<bool>(parse_rule_file(type_of<Config>(), text, "a.toml")); }},
      {"url", 5000, just({"ws://127.0.0.1:8080/ws", "wss://[::1]:443/a?b=1#c"}),
       [](const std::string& text) { return !net::parse_url(text).host.empty(); }},
      {"headers", 5000,
       just({"/ws\ngame.test\nhttps://play.example\nchat, myriad.json\n[2001:db8::1]:80, 192.0.2.1, 10.0.0.1",
             "/%61rchitecture.md\ngame.test\nnull\nnone\n::1\nbr, gzip;q=0.5\nW/\"12\""}),
       answer_headers},
      {"name", 5000, just({"Zoë O'Neil", "李雷 2"}), [](const std::string& text) { return !fault_in_name(text); }},
      {"admin_request", 3000,
       [] {
         return Inputs{admin_frame(
             Value::of(AdminRequest{AdminAction::grant, "root", "ada", "worker", "", 3, {{9, 9}}, {Id{5}}}))};
       },
       [](const std::string& frame) { return static_cast<bool>(read_admin_frame(type_of<AdminRequest>(), frame)); }},
  };
  return targets;
}

}  // namespace myriad::testing
