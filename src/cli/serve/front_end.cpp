#include "cli/serve/front_end.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "base/logging.h"
#include "base/process.h"
#include "base/refusal.h"
#include "base/sighup.h"
#include "cli/figures.h"
#include "cli/serve/kept_builds.h"
#include "cli/serve/service_command.h"

namespace myriad::cli {
namespace {

std::atomic<bool> stop_requested = false;

std::unique_ptr<net::WebServer> start_listening(const FrontEndFlags& flags, const FrontEnd::Setting& setting,
                                                FrontEnd& front_end, ServedLobby& lobby) {
  if (setting.game.space && flags.delivery == "predicted") {
    throw Refusal(
        fmt::format("--delivery predicted: {} is a game in space, which is always streamed", setting.game.name));
  }
  net::WebServerOptions web =
      web_server_options(setting.config, front_end.clock, front_end.metrics, setting.disk_failing);
  web.routes["/metrics"] = [own = web.routes["/metrics"], more = setting.more_metrics] {
    net::Reply reply = own();
    reply.body += more();
    return reply;
  };
  web.page_directory = flags.page;
  if (flags.page.empty()) web.page_directory = this_program().parent_path().parent_path() / "page" / setting.game.name;
  keep_this_build(setting.data, setting.game, web);
  lobby.offer_downloads(web);
  flags.monitor.offer(web);
  std::unique_ptr<net::WebServer> server = net::start_web_server(web);
  if (const NetworkConfig& network = setting.config.network; network.udp && server->udp_port() == 0)
    log_event(LogLevel::warning, "not listening on UDP, which needs an IPv4 address", {{"host", network.host}});
  return server;
}

}  // namespace

std::vector<Flag> FrontEndFlags::declare() {
  std::vector<Flag> flags = config.declare();
  flags.insert(flags.end(),
               {{.name = "--delivery",
                 .help = "predicted, the default, has clients run the rules on what they know; streamed sends them "
                         "all that they see; lockstep serves only matches, in lockstep",
                 .value = &delivery,
                 .choices = {"predicted", "streamed", "lockstep"}},
                {.name = "--fog",
                 .help = "strict, the default, sends only what a player sees; open sends whole regions, in fewer bytes",
                 .value = &fog,
                 .choices = {"strict", "open"}},
                {.name = "--maps", .help = "A folder of maps to offer for matches", .value = &maps, .is_path = true},
                {.name = "--page",
                 .help = "The folder to serve at /, instead of the built page",
                 .value = &page,
                 .is_path = true},
                {.name = "--secrets",
                 .help = "Where prepare-service copied the certificate and key",
                 .value = &secrets,
                 .is_path = true},
                monitor.declare()});
  return flags;
}

void FrontEndFlags::check() const {
  if (only_matches() && fog == "strict")
    throw Refusal("--fog strict: lockstep tells every client everything; leave out --fog or --delivery");
}

Config FrontEndFlags::load_config() const {
  Config loaded = config.load();
  use_copies_in(secrets, loaded.network);
  return loaded;
}

ReplicationMode FrontEndFlags::replication_mode(const Game& game) const {
  return {(fog.empty() ? game.hides_nothing : fog == "open") ? Fog::open : Fog::strict,
          delivery == "streamed" ? Delivery::streamed : Delivery::predicted};
}

FrontEnd::FrontEnd(const FrontEndFlags& flags, const Setting& setting)
    : game_(setting.game.name),
      password_file_(flags.monitor.password_file),
      lobby_(setting.game, setting.world_flags, flags.maps, setting.data, setting.config.matches,
             !flags.only_matches()),
      web_(start_listening(flags, setting, *this, lobby_)),
      url_(page_url(setting.config, web_->port())),
      monitor(*web_, clock, flags.monitor.password()),
      options{setting.config.limits,
              setting.config.accounts,
              setting.data.empty() ? setting.data : setting.data / accounts_file_name,
              flags.replication_mode(setting.game),
              lobby_.options(),
              setting.config.space,
              setting.config.jobs} {
  // Fog stays strict, whatever the world's is.
  options.lobby.replication = {.mode = {.delivery = options.replication.delivery},
                               .bytes_per_second = options.limits.sent_bytes_per_second,
                               .space = options.stream};
}

void FrontEnd::announce(bool json) const {
  if (json) {
    print_figures({{"url", url_}, {"port", uint64_t{web_->port()}}, {"udp_port", uint64_t{web_->udp_port()}}}, true);
  } else {
    fmt::print("Serving {}. Open {}\n", game_, url_);
    if (!password_file_.empty())
      fmt::print("The monitor is at {}monitor, and its password is in {}\n", url_, password_file_);
  }
  (void)std::fflush(stdout);
}

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM}) (void)std::signal(signal, [](int) { stop_requested = true; });
  catch_sighup();
}

bool is_asked_to_stop() { return stop_requested; }

}  // namespace myriad::cli
