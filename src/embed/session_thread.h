// What runs on a session's own thread: it keeps one client connected and stepped, and hands over what that shows.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "client/client.h"
#include "embed/shared_state.h"
#include "net/web_server.h"

namespace myriad::embed {

struct Destination {
  std::string url;
  std::string login;  // A JSON object.
  std::string authority_file;
};

// Each throws a Refusal when the session cannot go on.
class SessionThread {
 public:
  SessionThread(std::vector<const Game*> games, const Destination& destination, SharedState& shared);

  // Waits a few milliseconds at most.
  void run_once();
  // Refuses every request that has no answer yet.
  void abandon(const std::string& reason);

 private:
  static constexpr std::chrono::milliseconds first_retry_delay{200};

  struct PendingRequest {
    uint32_t number = 0;     // The caller's.
    bool is_resent = false;  // The client sends it again after a cut.
  };

  void handle(const net::Event& event);
  void on_reply(protocol::Reply reply);
  void on_login_refused(const protocol::Refused& refused);
  void send_request(const SharedState::Request& request);
  void disconnect(const std::string& reason);
  void publish_frame();

  SharedState& shared_;
  std::string url_;
  protocol::Login login_;
  std::random_device random_;
  Client client_;
  DrawList draw_list_;
  std::unique_ptr<net::WebClients> network_;
  net::Connection connection_ = 0;
  Time connect_at_ = {};
  std::chrono::milliseconds retry_delay_ = first_retry_delay;
  uint64_t login_request_ = 0;
  bool has_token_ = false;
  bool caller_aims_camera_ = false;
  std::map<uint64_t, PendingRequest> pending_;
  std::shared_ptr<const RenderFrame> frame_ = std::make_shared<RenderFrame>();
  std::array<uint64_t, 4> published_ = {};
};

void refuse(SharedState& shared, uint32_t number, const std::string& reason, bool retry = false);

}  // namespace myriad::embed
