#include "cli/serve/serve_command.h"

#include "base/logging.h"
#include "cli/serve/data_folder.h"
#include "cli/serve/front_end.h"
#include "cli/serve/served_world.h"
#include "cluster/process/notifier.h"
#include "server/admin/admin_socket.h"
#include "server/server.h"
#include "server/thread_pool.h"

namespace myriad::cli {
namespace {

// After this, systemd aborts the server, which names the rule that hung.
constexpr Clock::Time longest_hang = std::chrono::minutes(2);

struct ServeFlags {
  WorldFlags world;
  DataFlags data;
  StorageFlags storage;
  FrontEndFlags front_end;
  bool json = false;
};

int run_serve(const ServeFlags& flags, const Games& games) {
  flags.front_end.check();
  Config config = flags.front_end.load_config();
  start_logging(config.log);
  const DataFolder folder(flags.data, config, flags.world, games, flags.front_end.only_matches() ? "matches" : "");
  config.storage.data = folder.path().string();
  const std::unique_ptr<Parallel> threads = start_threads(static_cast<size_t>(flags.world.threads));
  ServedWorld served(flags.world, flags.storage, config, games, *threads, flags.front_end.only_matches());
  Simulation& world = served.world();
  FrontEnd front_end(flags.front_end, {config, world.game(), flags.world, served.data(),
                                       [&] { return !served.trouble().empty(); }, [&] { return served.metrics(); }});
  Server server(world, front_end.monitor, front_end.clock, served.journal(), front_end.metrics, front_end.options);
  std::optional<AdminSocket> admin_socket;
  if (!served.data().empty()) admin_socket.emplace(server.gateway(), served.data());

  catch_stop_signals();
  front_end.announce(flags.json);
  cluster::Notifier notifier;
  notifier.ready(front_end.url());
  while (!is_asked_to_stop()) {
    notifier.ping_watchdog(longest_hang);
    served.tend(server);
    server.run_once();
    front_end.monitor.handle_requests(server);
    if (admin_socket) admin_socket->handle_requests();
  }
  server.gateway().stop_matches();
  served.close();
  log_event(LogLevel::info, "stopped", {{"tick", world.tick()}});
  return 0;
}

}  // namespace

Command serve_command(const Games& games) {
  auto flags = std::make_shared<ServeFlags>();
  return {.name = "serve",
          .help = "Serve a world, a lobby for matches, and their page",
          .flags = joined({flags->world.declare(games),
                           flags->front_end.declare(),
                           {json_flag(flags->json)},
                           flags->data.declare(),
                           flags->storage.declare()}),
          .run = [flags, games] { return run_serve(*flags, games); }};
}

}  // namespace myriad::cli
