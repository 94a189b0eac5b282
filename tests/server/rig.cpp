#include "rig.h"

#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "base/logging.h"
#include "base/toml_file.h"
#include "sim/game/world_creation.h"
#include "sim/query/region_lookup.h"

namespace myriad::testing {

ScratchFolder::ScratchFolder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "myriad-server-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a folder");
  path = pattern;
}

ScratchFolder::~ScratchFolder() { std::filesystem::remove_all(path); }

void JsonPeer::send(const std::string& text) const { rig.network.write(connection, true, text); }

Json JsonPeer::ask(Json message) {
  if (!message.contains("id")) message["id"] = ++last_id;
  send(message.dump());
  return await(message["id"].get<uint64_t>());
}

Json JsonPeer::await(uint64_t id) {
  Json answer = Json::object();
  rig.run_until([&] {
    heard("");
    const auto found =
        std::ranges::find(inbox, id, [](const Json& message) { return message.value("reply_to", uint64_t{0}); });
    if (found == inbox.end()) return !closed_because().empty();
    answer = *found;
    inbox.erase(found);
    return true;
  });
  return answer;
}

Json JsonPeer::heard(const std::string& type) {
  for (const std::string& frame : rig.network.read(connection)) inbox.push_back(Json::parse(frame));
  const auto found = std::ranges::find_if(inbox, [&](const Json& message) { return message["type"] == type; });
  return found == inbox.end() ? Json() : *found;
}

Json JsonPeer::log_in(Json fields) {
  fields["type"] = "login";
  return welcome = ask(std::move(fields));
}

Json JsonPeer::units(bool own) {
  const Json seen = ask({{"type", "look"}});
  Json ids = Json::array();
  for (const Json& entity : seen.at("entities")) {
    // Deposits and the like belong to nobody.
    if (entity["owner"] != "0" && (entity["owner"] == welcome["player"]) == own) ids.push_back(entity["id"]);
  }
  return ids;
}

std::string JsonPeer::closed_because() const { return rig.network.line(connection).closed_because.value_or(""); }

void JsonPeer::hang_up() const {
  rig.network.close(connection, "hung up");
  rig.tick();
}

void BitsPeer::connect(const std::optional<protocol::Login>& login) {
  if (connection != 0) rig.network.close(connection, "cut");
  client.disconnect();
  connection = rig.network.open(protocol::binary_subprotocol);
  coming.clear();
  going.clear();
  if (login) {
    client.log_in(*login);
  } else {
    client.resume();
  }
}

void BitsPeer::exchange() {
  for (coming.push_back(rig.network.read(connection)); coming.size() > delay_down; coming.pop_front()) {
    for (const std::string& frame : coming.front()) EXPECT_TRUE(client.receive(frame)) << client.failure();
  }
  for (protocol::Reply& reply : client.take_replies()) replies.push_back(std::move(reply));
  for (going.push_back(client.take_frames_to_send()); going.size() > delay_up; going.pop_front()) {
    for (std::string& frame : going.front()) rig.network.write(connection, false, std::move(frame));
  }
}

Value BitsPeer::ask(Value request) {
  const uint64_t id = client.request(std::move(request));
  const auto answer = [&] { return std::ranges::find(replies, id, &protocol::Reply::reply_to); };
  rig.run_until([&] { return answer() != replies.end(); });
  return answer()->body;
}

void BitsPeer::await_welcome() {
  rig.run_until([this] { return client.is_welcomed(); });
}

std::vector<Id> BitsPeer::units() const {
  std::vector<Id> ids;
  for (const Found found : Survey(*rig.world).seen_by(client.player())) {
    if (found.head->owner == client.player()) ids.push_back(found.head->id);
  }
  return ids;
}

bool BitsPeer::is_current() const {
  return map_of(client) != nullptr && client.replica()->world().tick() == rig.world->tick() &&
         client.replica()->counts().entities != 0 && client.totals().mismatches == 0;
}

Rig::Rig(GatewayOptions chosen, const std::string& scenario, std::optional<int64_t> units, const Game& played)
    : game(played), options(std::move(chosen)) {
  start_logging({.level = LogLevel::error});
  options.id_key = options.id_key.value_or(1);
  options.lobby.id_key = options.lobby.id_key.value_or(1);
  options.accounts.argon2_passes = 1;
  options.accounts.argon2_kibibytes = 8;
  create_world(scenario, units);
  restart();
}

void Rig::create_world(const std::string& scenario, std::optional<int64_t> units) {
  admin.reset();
  server.reset();

  const Value balance = parse_rule_file(*game.balance, std::string(game.default_balance), "balance.toml");
  world = std::move(*myriad::create_world(game, {.scenario = scenario, .units = units, .balance = balance}));
}

void Rig::restart() {
  for (const JsonPeer& peer : json_peers) network.close(peer.connection, "restarted");
  for (const BitsPeer& peer : bits_peers) network.close(peer.connection, "restarted");
  admin.reset();
  server.reset();
  server = std::make_unique<Server>(*world, network, clock, journal, metrics, options);
  admin = std::make_unique<Admin>(server->gateway());
}

void Rig::tick(int count, Clock::Time each) {
  for (int i = 0; i < count; ++i) {
    clock.time += each;
    server->run_once();
    admin->deliver();
    for (BitsPeer& peer : bits_peers) {
      if (peer.awake) peer.exchange();
    }
  }
}

void Rig::run_until(const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("the server never did it");
    Gateway& gateway = server->gateway();
    const bool busy = gateway.hasher().waiting() != 0 || gateway.registry().is_writing();
    if (busy) std::this_thread::sleep_for(std::chrono::microseconds(200));
    tick(1, std::chrono::milliseconds(busy ? 0 : 100));
  }
}

JsonPeer& Rig::json(const std::string& address) {
  return json_peers.emplace_back(JsonPeer{*this, network.open(protocol::json_subprotocol, address)});
}

JsonPeer& Rig::guest() {
  JsonPeer& peer = json();
  EXPECT_EQ(peer.log_in()["type"], "welcome") << peer.welcome;
  return peer;
}

BitsPeer& Rig::bits(uint64_t number, const protocol::Login& login) {
  BitsPeer& peer = bits_peers.emplace_back(BitsPeer{*this, Client({&game}, number)});
  peer.connect(login);
  peer.await_welcome();
  return peer;
}

AdminReply Rig::order(const AdminRequest& request) {
  std::optional<AdminReply> reply;
  admin->carry_out(request, [&](const AdminReply& answer) { reply = answer; });
  run_until([&] { return reply.has_value(); });
  tick();
  return reply.value();
}

double Rig::metric(const std::string& name) const {
  const std::string text = metrics.text();
  return std::stod(text.substr(text.find("\n" + name + " ") + name.size() + 2));
}

size_t Rig::owned_by(Player player) const {
  return static_cast<size_t>(
      std::ranges::count(Survey(*world).seen_by(player), player, [](Found found) { return found.head->owner; }));
}

::testing::AssertionResult is_refusal(const Json& reply, const std::string& words) {
  if (reply.value("type", "") != "refused") return ::testing::AssertionFailure() << reply.dump();
  return has_words(reply["reason"], words);
}

::testing::AssertionResult has_words(const std::string& text, const std::string& words) {
  if (text.find(words) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << '"' << text << '"';
}

Player player_in(const Json& welcome) {
  return static_cast<Player>(std::stoul(welcome.at("player").get<std::string>()));
}

}  // namespace myriad::testing
