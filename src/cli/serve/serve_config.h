// How `serve` is set up: a TOML file, with flags winning over it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/serve/metrics_flags.h"
#include "net/web_server.h"
#include "server/config.h"
#include "server/monitor/metrics.h"

namespace myriad::cli {

struct ConfigFlags {
  std::string file;
  std::string host;
  std::optional<int64_t> port;
  std::optional<int64_t> udp_port;
  bool no_udp = false;
  std::string certificate;
  std::string key;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> trusted_proxies;
  MetricsFlags metrics;
  std::string sign_up;
  std::string log_format;

  std::vector<Flag> declare();
  // Throws a Refusal.
  Config load() const;
  // Whether the file sets a key, such as "storage.data". Call it after `load`. A pipe cannot be read again, so sets
  // none.
  bool sets(std::string_view key_path) const;
};

// With `/healthz` and `/metrics`, which use the clock and the metrics for as long as the web server lasts.
net::WebServerOptions web_server_options(const Config& config, const Clock& clock, Metrics& metrics,
                                         const std::function<bool()>& disk_failing);
// What a web server has to say goes to the log through this.
void log_for_web_server(net::Severity severity, std::string_view event, std::string_view detail);
std::string page_url(const Config& config, uint16_t port);

}  // namespace myriad::cli
