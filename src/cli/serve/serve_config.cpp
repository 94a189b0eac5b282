#include "cli/serve/serve_config.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/files.h"
#include "base/logging.h"
#include "base/paths.h"
#include "base/refusal.h"
#include "base/toml_file.h"
#include "protocol/session/messages.h"

namespace myriad::cli {
namespace {

constexpr std::chrono::seconds longest_healthy_pause{5};

// A file's paths are relative to the file.
Config read_config(const std::filesystem::path& file) {
  Config config =
      *parse_rule_file(type_of<Config>(), read_file(file, most_rule_file_bytes), file.string()).as<Config>();
  for (const auto& [key, path] : {std::pair{"network.certificate", &config.network.certificate},
                                  {"network.key", &config.network.key},
                                  {"network.metrics_token_file", &config.network.metrics_token_file},
                                  {"storage.data", &config.storage.data},
                                  {"storage.backups", &config.storage.backups}}) {
    try {
      if (!path->empty()) *path = (file.parent_path() / typed_path(*path)).string();
    } catch (const Refusal& refusal) {
      throw Refusal(fmt::format("{}: {}: {}", file.string(), key, refusal.what()));
    }
  }
  return config;
}

net::Reply health(const Clock& clock, const Metrics& metrics, bool disk_failing) {
  if (disk_failing) return {.status = 503, .body = "paused: the world cannot be saved; see the log\n"};
  const auto pause = std::chrono::duration_cast<std::chrono::seconds>(clock.now() - metrics.last_progress());
  if (pause < longest_healthy_pause) return {.body = "ok\n"};
  return {.status = 503, .body = fmt::format("no tick for {} s\n", pause.count())};
}

}  // namespace

std::vector<Flag> ConfigFlags::declare() {
  const std::vector<Flag> own = {
      {.name = "--config",
       .help = "A TOML file of settings and limits; flags win over it",
       .value = &file,
       .is_path = true},
      {.name = "--host", .help = "The address to listen on; loopback by default", .value = &host},
      {.name = "--port", .help = "8080 by default; 0 picks a free one", .value = &port, .most = UINT16_MAX},
      {.name = "--udp-port",
       .help = "For native clients; the same number as --port by default",
       .value = &udp_port,
       .most = UINT16_MAX},
      {.name = "--no-udp", .help = "Serve WebSockets only", .value = &no_udp},
      {.name = "--certificate",
       .help = "A PEM certificate chain; with --key, serve over TLS",
       .value = &certificate,
       .is_path = true},
      {.name = "--key", .help = "The certificate's PEM key", .value = &key, .is_path = true},
      {.name = "--allow-origin", .help = "Another site whose pages may connect", .value = &allowed_origins},
      {.name = "--trust-proxy",
       .help = "The address or CIDR range of a proxy whose X-Forwarded-For or PROXY header is believed",
       .value = &trusted_proxies},
      {.name = "--sign-up",
       .help = "Who may become a player; open by default",
       .value = &sign_up,
       .choices = {"open", "invite", "closed"}},
      {.name = "--log-format", .help = "text by default", .value = &log_format, .choices = {"text", "json"}},
  };
  return joined({own, metrics.declare()});
}

Config ConfigFlags::load() const {
  Config config = file.empty() ? Config() : read_config(file);
  const auto prefer = [](const auto& flag, auto& setting) {
    if (!flag.empty()) setting = flag;
  };
  prefer(host, config.network.host);
  prefer(certificate, config.network.certificate);
  prefer(key, config.network.key);
  prefer(allowed_origins, config.network.allowed_origins);
  prefer(trusted_proxies, config.network.trusted_proxies);
  prefer(metrics.allow, config.network.metrics_allow);
  prefer(metrics.token_file, config.network.metrics_token_file);
  if (port) config.network.port = static_cast<uint16_t>(*port);
  if (udp_port) config.network.udp_port = static_cast<uint16_t>(*udp_port);
  if (udp_port || no_udp) config.network.udp = !no_udp;
  if (!sign_up.empty())
    config.accounts.sign_up = sign_up == "open" ? SignUp::open : sign_up == "invite" ? SignUp::invite : SignUp::closed;
  if (!log_format.empty()) config.log.format = log_format == "json" ? LogFormat::json : LogFormat::text;
  return config;
}

bool ConfigFlags::sets(std::string_view key_path) const {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && sets_key(read_file(file, most_rule_file_bytes), key_path);
}

net::WebServerOptions web_server_options(const Config& config, const Clock& clock, Metrics& metrics,
                                         const std::function<bool()>& disk_failing) {
  const net::UdpOptions udp = {.port = config.network.udp_port,
                               .subprotocol = std::string(protocol::binary_subprotocol),
                               .on_rejected_datagram = [&] { metrics.add(Metrics::Count::datagrams_rejected); }};
  return {
      .host = config.network.host,
      .port = config.network.port,
      .subprotocols = {std::string(protocol::binary_subprotocol), std::string(protocol::json_subprotocol)},
      .routes = {{"/healthz", [&, disk_failing] { return health(clock, metrics, disk_failing()); }},
                 {"/metrics",
                  [&] { return net::Reply{.content_type = "text/plain; version=0.0.4", .body = metrics.text()}; }}},
      .most_frame_bytes = config.limits.frame_bytes,
      .most_queued_bytes = config.limits.queued_bytes,
      .most_connections = config.limits.connections,
      .most_connections_per_address = config.limits.connections_per_address,
      .download_bytes_per_second = config.limits.download_bytes_per_second,
      .exempt_loopback = config.limits.exempt_loopback,
      .allowed_origins = config.network.allowed_origins,
      .trusted_proxies = config.network.trusted_proxies,
      .certificate_file = config.network.certificate,
      .key_file = config.network.key,
      .udp = config.network.udp ? std::optional(udp) : std::nullopt,
      .operators = MetricsFlags{config.network.metrics_allow, config.network.metrics_token_file}.load(),
      .log = log_for_web_server,
  };
}

void log_for_web_server(net::Severity severity, std::string_view event, std::string_view detail) {
  const LogLevel trouble = severity == net::Severity::error ? LogLevel::error : LogLevel::warning;
  log_event(severity == net::Severity::info ? LogLevel::info : trouble, event, {{"detail", detail}});
}

std::string page_url(const Config& config, uint16_t port) {
  const std::string& host = config.network.host;
  return fmt::format("{}://{}:{}/", config.network.certificate.empty() ? "http" : "https",
                     host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

}  // namespace myriad::cli
