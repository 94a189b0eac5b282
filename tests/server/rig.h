// The real server on a fake network, clock and journal, with clients of both protocols.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "frontier/frontier.h"
#include "schema/json.h"
#include "server/admin/admin.h"
#include "server/server.h"
#include "sim/game/world_creation.h"
#include "support/fake_network.h"
#include "support/replicas.h"

namespace myriad::testing {

class HeldJournal : public Journal {
 public:
  void append(Tick tick, std::span<const Input> inputs, std::span<const AppliedRequest> new_marks) override {
    if (reader) reader(inputs);
    last = tick;
    marks.insert(marks.end(), new_marks.begin(), new_marks.end());
  }
  Tick durable_through() const override { return stalled ? last - 1 : last; }
  std::vector<AppliedRequest> recovered_requests() const override { return marks; }

  bool stalled = false;
  Tick last = 0;
  std::vector<AppliedRequest> marks;
  std::function<void(std::span<const Input>)> reader;
};

struct ScratchFolder {
  ScratchFolder();
  ~ScratchFolder();

  std::filesystem::path path;
};

struct Rig;

struct JsonPeer {
  void send(const std::string& text) const;
  // Gives the message an id, and runs the server until it answers or closes the connection.
  Json ask(Json message);
  Json await(uint64_t id);
  // The first message of this type that has come, or null.
  Json heard(const std::string& type);
  Json log_in(Json fields = Json::object());
  Json create(const std::string& name) {
    return log_in({{"name", name}, {"password", "correct horse"}, {"create", true}});
  }
  // Ids, from a look.
  Json units(bool own = true);
  std::string closed_because() const;
  void hang_up() const;

  Rig& rig;
  net::Connection connection = 0;
  uint64_t last_id = 0;
  Json welcome = {};
  std::vector<Json> inbox = {};
};

// It reads and writes on every tick, while awake.
struct BitsPeer {
  void connect(const std::optional<protocol::Login>& login = {});
  void exchange();
  void await_welcome();
  // Runs the server until it answers.
  Value ask(Value request);
  std::vector<Id> units() const;
  template <class Message>
  std::vector<Message> heard() const {
    std::vector<Message> messages;
    for (const protocol::Reply& reply : replies) {
      if (const auto* message = reply.body.as<Message>()) messages.push_back(*message);
    }
    return messages;
  }
  bool is_current() const;

  Rig& rig;
  Client client;
  net::Connection connection = 0;
  bool awake = true;
  std::vector<protocol::Reply> replies = {};
  // In exchanges.
  size_t delay_down = 0;
  size_t delay_up = 0;
  std::deque<std::vector<std::string>> coming = {};
  std::deque<std::vector<std::string>> going = {};
};

struct Rig {
  // Hashes are made cheap, whatever the options say.
  explicit Rig(GatewayOptions chosen = {}, const std::string& scenario = "frontier", std::optional<int64_t> units = 30,
               const Game& played = frontier::game());

  // A new server on the same journal and accounts file, and the same world unless it has been replaced.
  void restart();
  void create_world(const std::string& scenario = "frontier", std::optional<int64_t> units = 30);
  void tick(int count = 1, Clock::Time each = std::chrono::milliseconds(100));
  // Time stands still while a password is being hashed.
  void run_until(const std::function<bool()>& done);
  JsonPeer& json(const std::string& address = "");
  JsonPeer& guest();
  BitsPeer& bits(uint64_t number = 0, const protocol::Login& login = {});
  AdminReply order(const AdminRequest& request);
  double metric(const std::string& name) const;
  size_t owned_by(Player player) const;

  const Game& game;
  GatewayOptions options;
  FakeClock clock;
  FakeNetwork network;
  HeldJournal journal;
  Metrics metrics;
  std::unique_ptr<Simulation> world;
  std::unique_ptr<Server> server;
  std::unique_ptr<Admin> admin;
  std::deque<JsonPeer> json_peers;
  std::deque<BitsPeer> bits_peers;
};

// Whether the reply is a refusal whose reason holds these words.
::testing::AssertionResult is_refusal(const Json& reply, const std::string& words);
::testing::AssertionResult has_words(const std::string& text, const std::string& words);
Player player_in(const Json& welcome);

}  // namespace myriad::testing
