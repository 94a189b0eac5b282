// The C interface, against the real server on real sockets. The server runs on the test's own thread.
#include "embed/session.h"

#include <thread>

#include "embed/shared_state.h"
#include "net/web_server.h"
#include "protocol/session/json_frames.h"
#include "rig.h"

namespace myriad::testing {
namespace {

class Sessions : public ::testing::Test {
 protected:
  Sessions() {
    rig.admin.reset();
    rig.server.reset();
    rig.options.accounts_file = folder.path / "accounts.db";
    start();
  }

  void start() {
    sockets = net::start_web_server({.port = port, .subprotocols = {std::string(protocol::binary_subprotocol)}});
    port = sockets->port();
    server = std::make_unique<Server>(*rig.world, *sockets, clock, rig.journal, rig.metrics, rig.options);
  }

  void stop() {
    server.reset();
    sockets.reset();
  }

  void open(const char* login = nullptr, std::string url = "") {
    if (url.empty()) url = "ws://127.0.0.1:" + std::to_string(port) + "/ws";
    session.reset(embed::open_session({&frontier::game()}, MYRIAD_ABI, url.c_str(), login, nullptr));
    heard.clear();
  }

  void until(const std::function<bool()>& done) {
    const Clock::Time deadline = clock.now() + std::chrono::minutes(2);
    for (;; server ? server->run_once() : std::this_thread::yield()) {
      frame = myriad_session_frame(session.get());
      while (const char* message = myriad_session_next_message(session.get())) heard.push_back(Json::parse(message));
      if (done()) return;
      if (clock.now() > deadline) throw std::runtime_error(std::string("gave up waiting: ") + frame->trouble);
    }
  }

  uint32_t send(const Json& request) { return myriad_session_send(session.get(), request.dump().c_str()); }

  Json answer_to(uint32_t number) {
    const auto find = [&] {
      return std::ranges::find(heard, number, [](const Json& message) { return message.value("reply_to", 0U); });
    };
    until([&] { return find() != heard.end(); });
    return *find();
  }

  const MyriadEntity* worker(uint64_t id = 0) const {
    for (const MyriadEntity& entity : std::span(frame->entities, frame->entity_count)) {
      const bool is_worker = std::string_view(frame->names[entity.kind]) == "worker";
      if (is_worker && entity.owner == frame->player && (id == 0 || entity.id == id)) return &entity;
    }
    return nullptr;
  }

  MyriadEntity await_worker() {
    until([&] { return worker() != nullptr; });
    return *worker();
  }

  static Json march(const MyriadEntity& unit) {
    return {{"type", "move"},
            {"units", {std::to_string(unit.id)}},
            {"to", {static_cast<int64_t>(unit.at[0] * 1000), static_cast<int64_t>(unit.at[1] * 1000) + 2000}}};
  }

  std::string ending() {
    until([&] { return frame->state == MYRIAD_ENDED; });
    return frame->trouble;
  }

  ScratchFolder folder;
  Rig rig;
  SteadyClock clock;
  uint16_t port = 0;
  std::unique_ptr<net::WebServer> sockets;
  std::unique_ptr<Server> server;
  std::unique_ptr<MyriadSession, void (*)(MyriadSession*)> session{nullptr, myriad_session_close};
  const MyriadFrame* frame = nullptr;
  std::vector<Json> heard;
};

TEST_F(Sessions, ACommandIsAnsweredAndItsUnitIsSeenToObey) {
  open();
  const uint32_t early = send({{"type", "stop"}, {"units", {"12"}}});
  const MyriadEntity before = await_worker();
  EXPECT_TRUE(is_refusal(answer_to(early), "unit 12 is not yours"));
  EXPECT_EQ(answer_to(send(march(before)))["type"], "accepted");
  until([&] { return worker(before.id)->at[1] > before.at[1] + 1; });
  EXPECT_EQ(frame->state, MYRIAD_PLAYING);
  EXPECT_GT(frame->chunk_count, 0U);
  EXPECT_EQ(Json::parse(frame->status)["mismatches"], 0);
  EXPECT_EQ(Json::parse(frame->settings)["units"][0]["health"], before.health);
}

TEST_F(Sessions, AFrameStaysAsItWasWhileTheClientStepsOn) {
  open();
  const MyriadEntity before = await_worker();
  const MyriadFrame kept = *frame;
  const std::string status = kept.status;
  while (rig.world->tick() < kept.tick + 5) server->run_once();
  EXPECT_EQ(kept.status, status);
  EXPECT_EQ(worker(before.id)->at[1], before.at[1]);
  until([&] { return frame->tick >= kept.tick + 5; });
}

TEST_F(Sessions, ACommandGivenWhileTheServerIsDownLandsWhenItIsBack) {
  open();
  const MyriadEntity before = await_worker();
  const uint32_t player = frame->player;
  stop();
  until([&] { return frame->state == MYRIAD_RECONNECTING; });
  const uint32_t number = send(march(before));
  start();
  EXPECT_EQ(answer_to(number)["type"], "accepted");
  EXPECT_EQ(frame->player, player);
}

TEST_F(Sessions, BadRequestsAreRefusedAndTheSessionGoesOn) {
  open();
  EXPECT_TRUE(is_refusal(answer_to(myriad_session_send(session.get(), "{")), "JSON"));
  EXPECT_TRUE(is_refusal(answer_to(send({{"type", "fly"}})), "fly"));
  EXPECT_TRUE(is_refusal(answer_to(send({{"type", "login"}})), "logs in by itself"));
  EXPECT_EQ(myriad_session_send(session.get(), nullptr), 0U);
  EXPECT_EQ(send(std::string(300'000, 'x')), 0U);
  EXPECT_EQ(answer_to(send(march(await_worker())))["type"], "accepted");
  send({{"type", "logout"}});
  EXPECT_TRUE(has_words(ending(), "logged out"));
  EXPECT_EQ(send({{"type", "look"}}), 0U);
}

TEST_F(Sessions, WhatCannotSucceedEndsTheSessionWithItsCause) {
  EXPECT_EQ(embed::open_session({}, MYRIAD_ABI + 1, "", nullptr, nullptr), nullptr);
  open(nullptr, "gopher://127.0.0.1");
  EXPECT_TRUE(has_words(ending(), "ws://"));
  open("[]");
  EXPECT_EQ(ending(), "login: expected a JSON object");
  open(R"({"nmae": "ada"})");
  EXPECT_TRUE(has_words(ending(), "nmae"));
  open(R"({"name": "ada", "password": "correct horse"})");
  const uint32_t number = send({{"type", "resign"}});
  EXPECT_TRUE(has_words(ending(), "password"));
  if (number != 0) {
    EXPECT_TRUE(is_refusal(answer_to(number), "password"));
  }
}

TEST(SharedState, BothQueuesAreBounded) {
  embed::SharedState shared;
  for (size_t nth = 1; nth <= embed::SharedState::most_requests; ++nth) EXPECT_EQ(shared.put_request(""), nth);
  EXPECT_EQ(shared.put_request(""), 0U);
  for (size_t nth = 0; nth < embed::SharedState::most_messages + 2; ++nth) shared.put_message(std::to_string(nth));
  EXPECT_EQ(shared.latest().messages_dropped, 2U);
  EXPECT_EQ(shared.take_message(), "2");
}

TEST(RenderFrames, AMovingUnitIsInterpolatedThroughATickAndStopsWhereTheClientHasIt) {
  Rig rig;
  const net::Connection line = rig.network.open(protocol::binary_subprotocol);
  Client client({&rig.game});
  DrawList list;
  const auto tick = [&] {
    rig.tick();
    for (const std::string& frame : rig.network.read(line)) ASSERT_TRUE(client.receive(frame));
    for (std::string& frame : client.take_frames_to_send()) rig.network.write(line, false, frame);
  };
  client.log_in({});
  rig.run_until([&] {
    tick();
    return client.is_welcomed() && client.replica()->counts().entities != 0;
  });
  const embed::Time start;
  embed::RenderFrame scene = embed::next_render_frame(client, list, {}, start);
  const auto is_own_worker = [&](const MyriadEntity& entity) {
    return entity.owner == scene.player && scene.names[entity.kind] == "worker";
  };
  const MyriadEntity unit = *std::ranges::find_if(scene.entities, is_own_worker);
  const Json to = {static_cast<int64_t>(unit.at[0] * 1000), static_cast<int64_t>(unit.at[1] * 1000) + 6000};
  const Json order = {{"type", "move"}, {"units", {std::to_string(unit.id)}}, {"to", to}};
  client.request(protocol::read_json_request(&rig.game, order.dump()).request.body);
  const auto shown = [&](int ms) {
    const auto nth = std::ranges::find(scene.entities, unit.id, &MyriadEntity::id) - scene.entities.begin();
    return scene.entity_at(static_cast<size_t>(nth), scene.made_at + std::chrono::milliseconds(ms));
  };
  const auto true_south = [&] { return Survey(*client.world()).find(Id{unit.id}).head->at.y / 256.0; };
  for (int nth = 1; nth <= 15; ++nth) {
    const double before = true_south();
    tick();
    scene = embed::next_render_frame(client, list, scene, start + std::chrono::milliseconds(100 * nth));
    EXPECT_NEAR(shown(0).at[1], before, 1e-6);
    EXPECT_NEAR(shown(50).at[1], (before + true_south()) / 2, 1e-6);
    EXPECT_NEAR(shown(5000).at[1], true_south(), 1e-6);
  }
  EXPECT_GT(true_south(), unit.at[1] + 1);
  EXPECT_GT(shown(0).facing[3], 0.3) << "it faces south";
}

}  // namespace
}  // namespace myriad::testing
