#include "cli/cluster/role_flags.h"

#include "cli/tools/saved_world.h"
#include "server/config.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_replicas = 5;
constexpr int64_t most_ticks_apart = 1'000'000'000;

std::vector<std::string> values_of(const bool* on) { return std::vector<std::string>(*on ? 1 : 0, "true"); }
std::vector<std::string> values_of(const std::vector<std::string>* texts) { return *texts; }
std::vector<std::string> values_of(const std::string* text) { return std::vector(text->empty() ? 0 : 1, *text); }
std::vector<std::string> values_of(const std::integral auto* number) {
  return std::vector(*number != 0 ? 1 : 0, std::to_string(*number));
}
std::vector<std::string> values_of(const std::optional<int64_t>* number) {
  return std::vector(number->has_value() ? 1 : 0, std::to_string(number->value_or(0)));
}

}  // namespace

std::vector<Flag> declare_nats(cluster::NatsOptions& nats, bool required) {
  return {
      {.name = "--nats",
       .help = "NATS servers, such as nats://a:4222,nats://b:4222",
       .value = &nats.urls,
       .required = required},
      {.name = "--nats-credentials",
       .help = "A .creds file to log in to NATS with",
       .value = &nats.credentials_file,
       .is_path = true},
      {.name = "--nats-token-file",
       .help = "A file that holds NATS's token",
       .value = &nats.token_file,
       .is_path = true},
      {.name = "--nats-user", .help = "A user to log in to NATS as", .value = &nats.user},
      {.name = "--nats-password-file",
       .help = "A file that holds that user's password",
       .value = &nats.password_file,
       .is_path = true},
      {.name = "--nats-authority",
       .help = "PEM certificates to trust; NATS must then speak TLS",
       .value = &nats.authority_file,
       .is_path = true},
      {.name = "--nats-certificate",
       .help = "A PEM certificate to show NATS",
       .value = &nats.certificate_file,
       .is_path = true},
      {.name = "--nats-key", .help = "That certificate's PEM key", .value = &nats.key_file, .is_path = true},
      {.name = "--nats-store",
       .help = "The store_dir of a single nats-server on this machine, to sync after each write",
       .value = &nats.store,
       .is_path = true},
      {.name = "--accept-unsynced-nats",
       .help = "Use a NATS that may lose acknowledged commands in a power cut",
       .value = &nats.accepts_unsynced},
      {.name = "--world", .help = "Its name, if NATS carries several; \"world\" by default", .value = &nats.world},
      {.name = "--replicas",
       .help = "Copies of the world, if it is new; 3 by default when NATS is a cluster",
       .value = &nats.replicas,
       .least = 1,
       .most = most_replicas},
  };
}

std::vector<Flag> declare_map_and_balance(WorldFlags& world, const Games& games) {
  std::vector<Flag> flags = world.declare(games);
  std::erase_if(flags, [](const Flag& flag) { return flag.name != "--map" && flag.name != "--balance"; });
  return flags;
}

Flag workers_flag(int64_t& workers, std::string help, bool required) {
  return {.name = "--workers",
          .help = std::move(help),
          .value = &workers,
          .least = 1,
          .most = cluster::most_workers,
          .required = required};
}

Flag shuffle_flag(int64_t& ticks) {
  return {.name = "--shuffle-ticks",
          .help = "To test hand-over, divide the world among the workers at random this often",
          .value = &ticks,
          .most = most_ticks_apart};
}

std::vector<Flag> CoordinatorFlags::declare() {
  return {{.name = "--checkpoint-ticks",
           .help = "Ticks between checkpoints; wins over --checkpoint-seconds",
           .value = &checkpoint_ticks,
           .least = 1,
           .most = most_ticks_apart},
          {.name = "--checkpoint-seconds",
           .help = "Time between checkpoints; 10 by default, or 60 with --rewind-minutes",
           .value = &checkpoint_seconds,
           .least = 1,
           .most = most_ticks_apart},
          {.name = "--rewind-minutes",
           .help = "How far back the world can be rewound; only to the last checkpoint but one by default",
           .value = &rewind_minutes,
           .most = StorageConfig::most_minutes},
          {.name = "--rewind-ticks",
           .help = "The same in ticks; wins over --rewind-minutes",
           .value = &rewind_ticks,
           .most = most_ticks_apart},
          {.name = "--keep-journal", .help = "Never drop a checkpoint or the journal", .value = &keep_journal},
          {.name = "--upgrade", .help = "Take on a world that other rules left", .value = &upgrade},
          accept_loss_flag(accept_loss),
          replay_anyway_flag(replay_anyway),
          discard_journal_flag(discard_journal),
          shuffle_flag(shuffle_ticks)};
}

cluster::CoordinatorOptions CoordinatorFlags::options() const {
  // Each checkpoint in the window is a full copy of the world, so a window spaces them as a single server does.
  const int64_t usual_seconds =
      rewind_minutes.value_or(0) != 0 ? StorageConfig().checkpoint_seconds : cluster::default_checkpoint_period.count();
  return {.checkpoint_ticks = checkpoint_ticks,
          .rewind_ticks = rewind_ticks,
          .checkpoint_period = std::chrono::seconds(checkpoint_seconds.value_or(usual_seconds)),
          .rewind_window = std::chrono::minutes(rewind_minutes.value_or(0)),
          .keep_journal = keep_journal,
          .upgrade = upgrade,
          .accept_loss = accept_loss,
          .replay_anyway = replay_anyway,
          .discard_journal = discard_journal,
          .repair_crashes = true,
          .keep_build = true,
          .balance = {.shuffle_ticks = static_cast<Tick>(shuffle_ticks)}};
}

std::vector<std::string> arguments_for(const std::vector<Flag>& flags) {
  std::vector<std::string> arguments;
  for (const Flag& flag : flags) {
    for (const std::string& value : std::visit([](const auto* held) { return values_of(held); }, flag.value))
      arguments.push_back(flag.name + "=" + value);
  }
  return arguments;
}

}  // namespace myriad::cli
