// Real clients, one connection each, that keep full replicas and play the server's scenario. One that is cut off
// comes back by itself, and sends again what was not answered.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "myriad/game.h"

namespace myriad::cli {

struct BotProgress {
  int64_t seconds = 0;
  size_t playing = 0;
  uint64_t orders = 0;
  uint64_t bytes_down = 0;
  uint64_t mismatches = 0;
};

struct BotOptions {
  std::string url;
  size_t count = 1;
  std::chrono::seconds duration{10};
  std::string authority_file = {};  // Certificates to trust for wss://, in place of the system's.

  // With a code they join that room. Otherwise they make rooms if `match` says so, or if the server has no world.
  std::string room = {};
  bool match = false;
  size_t people = 0;  // Seats to leave open, and wait for.
  size_t computers = 0;
  std::string map = {};
  std::string victory = {};

  bool udp = false;       // After logging in at the URL.
  uint16_t udp_port = 0;  // In place of the one that the server names.

  bool jobs = false;  // Each registers an account, and does the jobs that it is offered.
  bool streamed = false;

  std::function<void(const BotProgress&)> show_progress = {};  // Once a second.
};

// Counts are sums over all the bots, except for `ticks`, which is the fewest that any of them stepped.
struct BotReport {
  uint64_t ticks = 0;
  double units_known_mean = 0;
  uint64_t orders = 0;
  uint64_t orders_refused = 0;
  uint64_t orders_unanswered = 0;
  uint64_t reconnects = 0;
  uint64_t jobs_done = 0;
  uint64_t deaths_seen = 0;
  uint64_t checksums = 0;
  uint64_t mismatches = 0;
  uint64_t bytes_down = 0;
  double bytes_per_client_second = 0;  // After the warm-up: the first quarter of the run, up to ten seconds.
  uint64_t scores = 0;                 // Bots whose match ended.
  std::string hash;  // The first such bot's own, at the end. One that is not the server's is a mismatch.
  std::vector<double> ack_ms;
  std::vector<std::string> failures;  // Why each bot that dropped out did so.
};

// Throws a Refusal if no bot can join.
BotReport run_bots(const std::vector<const Game*>& games, const BotOptions& options);

}  // namespace myriad::cli
