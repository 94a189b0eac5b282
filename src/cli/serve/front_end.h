// All that players and operators reach of a server, whether it stands alone or is a gateway: the page, the sockets, the
// lobby and the monitor.
#pragma once

#include "cli/serve/monitor_flags.h"
#include "cli/serve/serve_config.h"
#include "cli/serve/served_lobby.h"
#include "server/gateway/gateway.h"
#include "server/monitor/monitor.h"

namespace myriad::cli {

struct FrontEndFlags {
  ConfigFlags config;
  MonitorFlags monitor;
  std::string delivery;
  std::string fog;
  std::string maps;
  std::string page;
  std::string secrets;

  std::vector<Flag> declare();
  // These two throw a Refusal.
  void check() const;
  Config load_config() const;
  ReplicationMode replication_mode(const Game& game) const;
  bool only_matches() const { return delivery == "lockstep"; }
};

class FrontEnd {
 public:
  struct Setting {
    const Config& config;
    const Game& game;
    const WorldFlags& world_flags;
    std::filesystem::path data;
    // Any thread may call these.
    std::function<bool()> disk_failing = [] { return false; };
    std::function<std::string()> more_metrics = [] { return ""; };
  };

  // Starts listening. Throws a Refusal.
  FrontEnd(const FrontEndFlags& flags, const Setting& setting);

  const std::string& url() const { return url_; }
  const net::WebServer& web() const { return *web_; }
  void announce(bool json) const;

  SteadyClock clock;
  Metrics metrics;

 private:
  std::string_view game_;
  std::string password_file_;
  ServedLobby lobby_;
  std::unique_ptr<net::WebServer> web_;
  std::string url_;

 public:
  Monitor monitor;  // Also the network that the server uses.
  GatewayOptions options;
};

// From now on, SIGINT and SIGTERM only make `is_asked_to_stop` true, and SIGHUP stops nothing.
void catch_stop_signals();
bool is_asked_to_stop();

}  // namespace myriad::cli
