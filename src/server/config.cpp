#include "server/config.h"

#include "sim/game/command_checks.h"

namespace myriad {

void Limits::describe(Describe<Limits>& limits) {
  constexpr int64_t gibibyte = int64_t{1} << 30U;
  constexpr int64_t million = 1'000'000;
  limits.field("frame_bytes", &Limits::frame_bytes).range(4096, gibibyte / 64);
  limits.field("bytes_per_second", &Limits::bytes_per_second).range(4096, gibibyte);
  limits.field("sent_bytes_per_second", &Limits::sent_bytes_per_second).range(4000, gibibyte);
  limits.field("requests_per_second", &Limits::requests_per_second).range(1, million);
  limits.field("refusals_per_second", &Limits::refusals_per_second).range(1, million);
  limits.field("looks_per_second", &Limits::looks_per_second).range(1, million);
  limits.field("units_per_command", &Limits::units_per_command).range(1, most_entities_per_command);
  limits.field("units_per_second", &Limits::units_per_second).range(1, 100 * million);
  limits.field("seconds_to_log_in", &Limits::seconds_to_log_in).range(1, 3600);
  limits.field("behind_bytes", &Limits::behind_bytes).range(1, gibibyte);
  limits.field("seconds_behind", &Limits::seconds_behind).range(1, 3600);
  limits.field("queued_bytes", &Limits::queued_bytes).range(65536, gibibyte);
  limits.field("connections_per_address", &Limits::connections_per_address).range(1, million);
  limits.field("logins_per_minute", &Limits::logins_per_minute).range(1, million);
  limits.field("passwords_per_minute", &Limits::passwords_per_minute).range(1, million);
  limits.field("new_accounts_per_hour", &Limits::new_accounts_per_hour).range(1, million);
  limits.field("download_bytes_per_second", &Limits::download_bytes_per_second).range(65536, gibibyte);
  limits.field("accounts_per_address", &Limits::accounts_per_address).range(1, 10 * million);
  limits.field("exempt_loopback", &Limits::exempt_loopback);
  limits.field("connections_per_player", &Limits::connections_per_player).range(1, 64);
  limits.field("connections", &Limits::connections).range(1, million);
  limits.field("players_online", &Limits::players_online).range(1, million);
  limits.field("accounts", &Limits::accounts).range(1, 10 * million);
  limits.field("passwords_waiting", &Limits::passwords_waiting).range(1, 10'000);
  limits.field("wrong_passwords_per_hour", &Limits::wrong_passwords_per_hour).range(1, million);
  limits.field("inputs_per_tick", &Limits::inputs_per_tick).range(1, million);
  limits.field("chats_per_minute", &Limits::chats_per_minute).range(1, million);
  limits.field("public_chats_per_second", &Limits::public_chats_per_second).range(1, million);
}

void MatchLimits::describe(Describe<MatchLimits>& limits) {
  limits.field("rooms", &MatchLimits::rooms).range(0, 10'000);
  limits.field("playing", &MatchLimits::playing).range(1, 10'000);
  limits.field("rooms_per_address", &MatchLimits::rooms_per_address).range(1, 10'000);
  limits.field("starts_per_minute", &MatchLimits::starts_per_minute).range(1, 1'000'000);
  limits.field("spectators", &MatchLimits::spectators).range(0, 128);
  limits.field("spectator_delay_seconds", &MatchLimits::spectator_delay_seconds).range(0, 1800);
  limits.field("longest_tick_ms", &MatchLimits::longest_tick_ms).range(100, 600'000);
  limits.field("seconds_away", &MatchLimits::seconds_away).range(1, 86'400);
  limits.field("minutes", &MatchLimits::minutes).range(1, 10'000);
  limits.field("replay_megabytes", &MatchLimits::replay_megabytes).range(1, 1'000'000);
  limits.field("desync_megabytes", &MatchLimits::desync_megabytes).range(1, 1'000'000);
}

void JobLimits::describe(Describe<JobLimits>& limits) {
  limits.field("enabled", &JobLimits::enabled);
  limits.field("voters", &JobLimits::voters).range(1, 9);
  limits.field("trials", &JobLimits::trials).range(0, 100);
  limits.field("sample_percent", &JobLimits::sample_percent).range(0, 100);
  limits.field("least_microseconds", &JobLimits::least_microseconds).range(0, 10'000'000);
  limits.field("answer_ms", &JobLimits::answer_ms).range(10, 60'000);
  limits.field("deadline_ms", &JobLimits::deadline_ms).range(10, 60'000);
  limits.field("armies_per_helper", &JobLimits::armies_per_helper).range(0, 32);
  limits.field("jobs_per_second", &JobLimits::jobs_per_second).range(1, 1000);
}

void AccountRules::describe(Describe<AccountRules>& rules) {
  rules.field("sign_up", &AccountRules::sign_up).choices({"open", "invite", "closed"});
  rules.field("guests", &AccountRules::guests);
  rules.field("token_days", &AccountRules::token_days).range(1, 3650);
  rules.field("shortest_password", &AccountRules::shortest_password).range(1, 128);
  rules.field("argon2_passes", &AccountRules::argon2_passes).range(1, 16);
  rules.field("argon2_kibibytes", &AccountRules::argon2_kibibytes).range(8, int64_t{1024} * 1024);
}

void NetworkConfig::describe(Describe<NetworkConfig>& network) {
  network.field("host", &NetworkConfig::host);
  network.field("port", &NetworkConfig::port);
  network.field("udp", &NetworkConfig::udp);
  network.field("udp_port", &NetworkConfig::udp_port);
  network.field("certificate", &NetworkConfig::certificate).at_most(4096);
  network.field("key", &NetworkConfig::key).at_most(4096);
  network.field("allowed_origins", &NetworkConfig::allowed_origins);
  network.field("trusted_proxies", &NetworkConfig::trusted_proxies);
  network.field("metrics_allow", &NetworkConfig::metrics_allow);
  network.field("metrics_token_file", &NetworkConfig::metrics_token_file).at_most(4096);
}

void StorageConfig::describe(Describe<StorageConfig>& storage) {
  storage.field("data", &StorageConfig::data).at_most(4096);
  storage.field("checkpoint_seconds", &StorageConfig::checkpoint_seconds).range(1, 86'400);
  storage.field("rewind_minutes", &StorageConfig::rewind_minutes).range(0, most_minutes);
  storage.field("backups", &StorageConfig::backups).at_most(4096);
  storage.field("backup_minutes", &StorageConfig::backup_minutes).range(0, most_minutes);
  storage.field("backups_kept", &StorageConfig::backups_kept).range(1, most_backups);
  storage.field("daily_backups_kept", &StorageConfig::daily_backups_kept).range(0, most_backups);
  storage.field("weekly_backups_kept", &StorageConfig::weekly_backups_kept).range(0, most_backups);
}

void Config::describe(Describe<Config>& config) {
  config.field("version", &Config::version).range(1, 1);
  config.field("network", &Config::network);
  config.field("storage", &Config::storage);
  config.field("accounts", &Config::accounts);
  config.field("limits", &Config::limits);
  config.field("matches", &Config::matches);
  config.field("jobs", &Config::jobs);
  config.field("space", &Config::space);
  config.field("log", &Config::log);
}

}  // namespace myriad
