#include "cli/serve_command.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "cli/figures.h"
#include "cli/served_world.h"
#include "net/web_server.h"
#include "server/server.h"
#include "server/thread_pool.h"

namespace myriad::cli {
namespace {

struct ServeFlags {
  WorldFlags world;
  StorageFlags storage;
  std::string host = "127.0.0.1";
  int64_t port = 8080;
  std::string delivery = "predicted";
  std::string page;
  bool json = false;
};

std::atomic<bool> stop_requested = false;

std::filesystem::path page_directory(const ServeFlags& flags) {
  if (!flags.page.empty()) return flags.page;
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "page";
}

int run_serve(const ServeFlags& flags, const Games& games) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("myriad"));
  const std::unique_ptr<Parallel> threads = start_threads(static_cast<size_t>(flags.world.threads));
  ServedWorld served(flags.world, flags.storage, games, *threads);
  World* const world = &served.world();

  Metrics metrics;
  const std::unique_ptr<net::WebServer> network = net::start_web_server({
      .host = flags.host,
      .port = static_cast<uint16_t>(flags.port),
      .subprotocols = {std::string(protocol::binary_subprotocol), std::string(protocol::json_subprotocol)},
      .page_directory = page_directory(flags),
      .routes = {{"/healthz",
                  [&] {
                    const std::string trouble = served.trouble();
                    return trouble.empty()
                               ? net::Reply{.body = "ok\n"}
                               : net::Reply{.status = 503, .body = "paused: the world cannot be saved; see the log\n"};
                  }},
                 {"/metrics",
                  [&] { return net::Reply{.content_type = "text/plain; version=0.0.4", .body = metrics.text()}; }}},
  });
  for (const int signal : {SIGINT, SIGTERM}) (void)std::signal(signal, [](int) { stop_requested = true; });
  const std::string host = flags.host.find(':') == std::string::npos ? flags.host : "[" + flags.host + "]";
  const std::string url = fmt::format("http://{}:{}/", host, network->port());
  if (flags.json) {
    print_figures({{"url", url}, {"port", uint64_t{network->port()}}}, true);
  } else {
    fmt::print("Serving {}. Open {}\n", world->game().name, url);
  }
  (void)std::fflush(stdout);

  const SteadyClock clock;
  Server server(*world, *network, clock, served.journal(), metrics);
  while (!stop_requested) {
    served.tend(server);
    server.run_once();
  }
  served.close();
  spdlog::info("stopped at tick {}", world->tick());
  return 0;
}

}  // namespace

Command serve_command(const Games& games) {
  auto flags = std::make_shared<ServeFlags>();
  Command command = {.name = "serve", .help = "Serve a world and its page", .flags = flags->world.declare(games)};
  command.flags.insert(
      command.flags.end(),
      {{.name = "--host", .help = "The address to listen on; loopback by default", .value = &flags->host},
       {.name = "--port", .help = "8080 by default; 0 picks a free one", .value = &flags->port, .most = UINT16_MAX},
       {.name = "--delivery",
        .help = "How clients are kept up to date",
        .value = &flags->delivery,
        .choices = {"predicted"}},
       {.name = "--page", .help = "The folder to serve at /, instead of the built page", .value = &flags->page},
       json_flag(flags->json)});
  std::ranges::move(flags->storage.declare(), std::back_inserter(command.flags));
  command.run = [flags, games] { return run_serve(*flags, games); };
  return command;
}

}  // namespace myriad::cli
