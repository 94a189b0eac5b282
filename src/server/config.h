// What an operator may set in the file that `serve --config` names. docs/operators/operating.md explains each.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/logging.h"
#include "myriad/schema/describe.h"
#include "replication/space/stream_rates.h"

namespace myriad {

struct Limits {
  // For each connection.
  uint32_t frame_bytes = 256 * 1024;
  uint32_t bytes_per_second = 1024 * 1024;
  uint32_t sent_bytes_per_second = 16'000;
  uint32_t requests_per_second = 50;
  uint32_t refusals_per_second = 50;
  uint32_t looks_per_second = 20;
  uint32_t units_per_command = 4096;
  uint32_t units_per_second = 20'000;
  uint32_t seconds_to_log_in = 30;
  uint32_t behind_bytes = 64 * 1024;
  uint32_t seconds_behind = 30;
  uint32_t queued_bytes = 8 * 1024 * 1024;

  // For each address but direct loopback.
  uint32_t connections_per_address = 64;
  uint32_t logins_per_minute = 120;
  uint32_t passwords_per_minute = 10;
  uint32_t new_accounts_per_hour = 30;
  uint32_t download_bytes_per_second = 8 * 1024 * 1024;
  uint32_t accounts_per_address = 2000;
  bool exempt_loopback = true;

  uint32_t connections_per_player = 8;
  uint32_t connections = 20'000;
  uint32_t players_online = 10'000;
  uint32_t accounts = 100'000;
  uint32_t passwords_waiting = 64;
  uint32_t wrong_passwords_per_hour = 100;  // For each account.
  uint32_t inputs_per_tick = 10'000;
  uint32_t chats_per_minute = 30;         // For each player.
  uint32_t public_chats_per_second = 10;  // To everyone in the world or the lobby, from all players together.

  static void describe(Describe<Limits>& limits);
};

struct MatchLimits {
  uint32_t rooms = 256;
  uint32_t playing = 64;
  uint32_t rooms_per_address = 8;
  uint32_t starts_per_minute = 16;  // For each address.
  uint32_t spectators = 32;
  uint32_t spectator_delay_seconds = 120;
  uint32_t longest_tick_ms = 2000;  // Of processor time, for one match.
  uint32_t seconds_away = 120;
  uint32_t minutes = 240;
  uint32_t replay_megabytes = 512;
  uint32_t desync_megabytes = 64;

  static void describe(Describe<MatchLimits>& limits);
};

struct JobLimits {
  bool enabled = true;
  uint32_t voters = 3;
  uint32_t trials = 5;
  uint32_t sample_percent = 5;
  uint32_t least_microseconds = 400;
  uint32_t answer_ms = 400;
  uint32_t deadline_ms = 800;
  // For each helper.
  uint32_t armies_per_helper = 4;
  uint32_t jobs_per_second = 20;

  static void describe(Describe<JobLimits>& limits);
};

enum class SignUp : uint8_t { open, invite, closed };

struct AccountRules {
  SignUp sign_up = SignUp::open;
  bool guests = true;
  uint32_t token_days = 30;
  uint32_t shortest_password = 8;
  uint32_t argon2_passes = 2;
  uint32_t argon2_kibibytes = 64 * 1024;

  static void describe(Describe<AccountRules>& rules);
};

struct NetworkConfig {
  std::string host = "127.0.0.1";
  uint16_t port = 8080;
  bool udp = true;
  uint16_t udp_port = 0;  // Zero takes the same number as `port`.
  std::string certificate;
  std::string key;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> trusted_proxies;
  std::vector<std::string> metrics_allow;
  std::string metrics_token_file;

  static void describe(Describe<NetworkConfig>& network);
};

struct StorageConfig {
  static constexpr int64_t most_minutes = 525'600;
  static constexpr int64_t most_backups = 10'000;

  std::string data;
  uint32_t checkpoint_seconds = 60;
  uint32_t rewind_minutes = 60;
  std::string backups;
  uint32_t backup_minutes = 60;
  uint32_t backups_kept = 6;
  uint32_t daily_backups_kept = 7;
  uint32_t weekly_backups_kept = 4;

  static void describe(Describe<StorageConfig>& storage);
};

struct Config {
  NetworkConfig network;
  StorageConfig storage;
  AccountRules accounts;
  Limits limits;
  MatchLimits matches;
  JobLimits jobs;
  StreamRates space;
  LogConfig log;
  uint16_t version = 1;

  static void describe(Describe<Config>& config);
};

}  // namespace myriad
