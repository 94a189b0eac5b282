#include "cli/serve_command.h"

#include "cli/data_folder.h"
#include "cli/frontage.h"
#include "cli/served_world.h"
#include "cli/service_command.h"
#include "cluster/notifier.h"
#include "server/admin_desk.h"
#include "server/logging.h"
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
  FrontageFlags frontage;
  std::string secrets;
  bool json = false;
};

int run_serve(const ServeFlags& flags, const Games& games) {
  flags.frontage.check();
  Config config = flags.frontage.config.load();
  use_copies_in(flags.secrets, config.network);
  start_logging(config.log);
  const DataFolder folder(flags.data, config, flags.world, games, flags.frontage.only_matches() ? "matches" : "");
  config.storage.data = folder.path().string();
  const std::unique_ptr<Parallel> threads = start_threads(static_cast<size_t>(flags.world.threads));
  ServedWorld served(flags.world, flags.storage, config, games, *threads, flags.frontage.only_matches());
  World& world = served.world();
  Frontage frontage(flags.frontage, {config, world.game(), flags.world, served.data(),
                                     [&] { return !served.trouble().empty(); }, [&] { return served.metrics(); }});
  Server server(world, frontage.monitor, frontage.clock, served.journal(), frontage.metrics, frontage.options);
  std::optional<AdminDesk> desk;
  if (!served.data().empty()) desk.emplace(server.gateway(), served.data());

  catch_stop_signals();
  frontage.announce(flags.json);
  cluster::Notifier notifier;
  notifier.ready(frontage.url());
  while (!is_asked_to_stop()) {
    notifier.promise(longest_hang);
    served.tend(server);
    server.run_once();
    frontage.monitor.attend(server);
    if (desk) desk->attend();
  }
  server.gateway().end_matches();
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
                           flags->frontage.declare(),
                           {{.name = "--secrets",
                             .help = "Where prepare-service copied the certificate and key",
                             .value = &flags->secrets,
                             .is_path = true},
                            json_flag(flags->json)},
                           flags->data.declare(),
                           flags->storage.declare()}),
          .run = [flags, games] { return run_serve(*flags, games); }};
}

}  // namespace myriad::cli
