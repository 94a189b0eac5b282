// What runs on a session's own thread: it keeps one client connected and stepped, and hands over what that shows.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "client/capi/c_handle.h"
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

  struct Asked {
    uint32_t number = 0;   // The caller's.
    bool is_kept = false;  // The client sends it again after a cut.
  };

  void handle(const net::Event& event);
  void hear(protocol::Reply reply);
  void hear_login_refused(const protocol::Refused& refused);
  void ask(const SharedState::Request& request);
  void hang_up(const std::string& reason);
  void show();

  SharedState& shared_;
  std::string url_;
  protocol::Login login_;
  std::random_device random_;
  MyriadClient handle_;
  Client& client_ = handle_.client;
  std::unique_ptr<net::WebClients> network_;
  net::Connection connection_ = 0;
  Time connect_at_ = {};
  std::chrono::milliseconds retry_delay_ = first_retry_delay;
  uint64_t login_request_ = 0;
  bool has_token_ = false;
  bool caller_aims_camera_ = false;
  std::map<uint64_t, Asked> asked_;
  std::shared_ptr<const Scene> scene_ = std::make_shared<Scene>();
  std::array<uint64_t, 4> shown_ = {};
};

void refuse(SharedState& shared, uint32_t number, const std::string& reason, bool retry = false);

}  // namespace myriad::embed
