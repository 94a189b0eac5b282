#include "cli/serve_command.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <string_view>

#include "cli/figures.h"
#include "cli/serve_config.h"
#include "cli/served_lobby.h"
#include "cli/served_world.h"
#include "import/refusal.h"
#include "server/admin_desk.h"
#include "server/logging.h"
#include "server/server.h"
#include "server/thread_pool.h"

namespace myriad::cli {
namespace {

struct ServeFlags {
  WorldFlags world;
  StorageFlags storage;
  ConfigFlags config;
  std::string delivery;
  std::string fog;
  std::string maps;
  std::string page;
  bool json = false;
};

std::atomic<bool> stop_requested = false;

std::filesystem::path page_directory(const ServeFlags& flags, std::string_view game) {
  if (!flags.page.empty()) return flags.page;
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "page" / game;
}

DeliveryMode delivery_mode(const ServeFlags& flags) {
  if (flags.fog.empty()) return flags.delivery == "streamed" ? DeliveryMode::streamed : DeliveryMode::predicted;
  if (flags.delivery.empty() || flags.delivery == "streamed") return DeliveryMode::strict_fog;
  throw Refusal(
      fmt::format("--fog strict needs streamed delivery, since {} tells a client what fog hides; leave out --delivery",
                  flags.delivery));
}

int run_serve(const ServeFlags& flags, const Games& games) {
  const DeliveryMode delivery = delivery_mode(flags);
  const Config config = flags.config.load();
  start_logging(config.log);
  const std::unique_ptr<Parallel> threads = start_threads(static_cast<size_t>(flags.world.threads));
  const bool only_matches = flags.delivery == "lockstep";
  ServedWorld served(flags.world, flags.storage, config, games, *threads, only_matches);
  World* const world = &served.world();
  if (world->game().space && flags.delivery == "predicted")
    throw Refusal(
        fmt::format("--delivery predicted: {} is a game in space, which is always streamed", world->game().name));

  const std::filesystem::path data = served.data();
  ServedLobby lobby(world->game(), flags.world, flags.maps, data, config.matches, !only_matches);

  const SteadyClock clock;
  Metrics metrics;
  net::WebServerOptions web = web_server_options(config, clock, metrics, [&] { return !served.trouble().empty(); });
  web.page_directory = page_directory(flags, world->game().name);
  lobby.offer_downloads(web);
  const std::unique_ptr<net::WebServer> network = net::start_web_server(web);
  if (config.network.udp && network->udp_port() == 0)
    log_event(LogLevel::warning, "not listening on UDP, which needs an IPv4 address", {{"host", config.network.host}});
  Server server(*world, *network, clock, served.journal(), metrics,
                {config.limits, config.accounts, data.empty() ? data : data / accounts_file_name, delivery,
                 lobby.options(), config.space});
  std::optional<AdminDesk> desk;
  if (!data.empty()) desk.emplace(server.gateway(), data);

  for (const int signal : {SIGINT, SIGTERM}) (void)std::signal(signal, [](int) { stop_requested = true; });
  const std::string url = page_url(config, network->port());
  if (flags.json) {
    print_figures({{"url", url}, {"port", uint64_t{network->port()}}, {"udp_port", uint64_t{network->udp_port()}}},
                  true);
  } else {
    fmt::print("Serving {}. Open {}\n", world->game().name, url);
  }
  (void)std::fflush(stdout);

  while (!stop_requested) {
    served.tend(server);
    server.run_once();
    if (desk) desk->attend();
  }
  server.gateway().end_matches();
  served.close();
  log_event(LogLevel::info, "stopped", {{"tick", world->tick()}});
  return 0;
}

}  // namespace

Command serve_command(const Games& games) {
  auto flags = std::make_shared<ServeFlags>();
  Command command = {.name = "serve",
                     .help = "Serve a world, a lobby for matches, and their page",
                     .flags = flags->world.declare(games)};
  std::ranges::move(flags->config.declare(), std::back_inserter(command.flags));
  command.flags.insert(
      command.flags.end(),
      {{.name = "--delivery",
        .help = "How clients are kept up to date; predicted by default, and lockstep for matches only",
        .value = &flags->delivery,
        .choices = {"predicted", "streamed", "lockstep"}},
       {.name = "--fog",
        .help = "Tell clients nothing that their players cannot see",
        .value = &flags->fog,
        .choices = {"strict"}},
       {.name = "--maps", .help = "A folder of maps to offer for matches", .value = &flags->maps},
       {.name = "--page", .help = "The folder to serve at /, instead of the built page", .value = &flags->page},
       json_flag(flags->json)});
  std::ranges::move(flags->storage.declare(), std::back_inserter(command.flags));
  command.run = [flags, games] { return run_serve(*flags, games); };
  return command;
}

}  // namespace myriad::cli
