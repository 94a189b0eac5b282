#include "cli/bots/bots_command.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/refusal.h"
#include "cli/bots/bots_report.h"
#include "cli/figures.h"

namespace myriad::cli {
namespace {

constexpr int64_t seconds_between_logged_progress = 5;

struct BotFlags {
  std::string url = "ws://127.0.0.1:8080/ws";
  int64_t count = 10;
  int64_t seconds = 30;
  std::string authority;
  std::string room;
  bool match = false;
  int64_t people = 0;
  int64_t computers = 0;
  std::string map;
  std::string victory;
  std::string transport;
  int64_t udp_port = 0;
  bool jobs = false;
  bool streamed = false;
  bool json = false;
};

int report_on_bots(const BotFlags& flags, const Games& games) {
  const bool match = flags.match || flags.people + flags.computers != 0 || !flags.map.empty() || !flags.victory.empty();
  if (match && !flags.room.empty())
    throw Refusal("--room: it joins a room, so it cannot go with the flags that make one");
  if (flags.udp_port != 0 && flags.transport != "udp") throw Refusal("--udp-port: it needs --transport udp");
  BotOptions options = {flags.url,
                        static_cast<size_t>(flags.count),
                        std::chrono::seconds(flags.seconds),
                        flags.authority,
                        flags.room,
                        match,
                        static_cast<size_t>(flags.people),
                        static_cast<size_t>(flags.computers),
                        flags.map,
                        flags.victory,
                        flags.transport == "udp",
                        static_cast<uint16_t>(flags.udp_port),
                        flags.jobs,
                        flags.streamed};
  // A terminal gets one line that is rewritten, and a log a new one now and then.
  const bool terminal = ::isatty(STDERR_FILENO) != 0;
  options.show_progress = [&](const BotProgress& progress) {
    if (terminal) {
      fmt::print(stderr, "\r\x1b[K{}", progress_in_words(options, progress));
    } else if (!flags.json && progress.seconds % seconds_between_logged_progress == 1) {
      fmt::print(stderr, "{}\n", progress_in_words(options, progress));
    }
  };
  const BotReport report = run_bots(games, options);
  if (terminal) fmt::print(stderr, "\r\x1b[K");
  const int verdict = report.mismatches == 0 && report.failures.empty() ? 0 : exit_failed_check;
  if (!flags.json) {
    fmt::print("{}", report_in_words(options, report));
    return verdict;
  }
  print_figures({{"ticks", report.ticks},
                 {"units_known_mean", report.units_known_mean},
                 {"orders", report.orders},
                 {"orders_refused", report.orders_refused},
                 {"orders_unanswered", report.orders_unanswered},
                 {"reconnects", report.reconnects},
                 {"jobs_done", report.jobs_done},
                 {"deaths_seen", report.deaths_seen},
                 {"checksums", report.checksums},
                 {"mismatches", report.mismatches},
                 {"bytes_down", report.bytes_down},
                 {"bytes_per_client_second", report.bytes_per_client_second},
                 {"ack_ms_p99", percentile_of(report.ack_ms, 0.99)},
                 {"scores", report.scores},
                 {"hash", report.hash},
                 {"dropped", uint64_t{report.failures.size()}}},
                flags.json);
  if (!report.failures.empty())
    fmt::print(stderr, "{} dropped out; the first because: {:?}\n", report.failures.size(), report.failures.front());
  return verdict;
}

}  // namespace

Command bots_command(const Games& games) {
  auto flags = std::make_shared<BotFlags>();
  return {
      .name = "bots",
      .help = "Join a server with real clients that play its scenario",
      .flags =
          {{.name = "--url", .help = "ws://127.0.0.1:8080/ws by default", .value = &flags->url},
           {.name = "--count", .help = "How many; 10 by default", .value = &flags->count, .least = 1, .most = 20'000},
           {.name = "--seconds",
            .help = "For how long; 30 by default",
            .value = &flags->seconds,
            .least = 1,
            .most = 10'000'000},
           {.name = "--transport",
            .help = "What to play over, after logging in at --url; websocket by default",
            .value = &flags->transport,
            .choices = {"websocket", "udp"}},
           {.name = "--udp-port",
            .help = "Where the server's UDP port is forwarded from, if by another number",
            .value = &flags->udp_port,
            .least = 1,
            .most = UINT16_MAX},
           {.name = "--jobs", .help = "Register accounts, and do jobs for the server", .value = &flags->jobs},
           {.name = "--streamed",
            .help = "Ask to be sent all that they see, and run no rules",
            .value = &flags->streamed},
           {.name = "--room", .help = "Join the room that has this code", .value = &flags->room},
           {.name = "--match",
            .help = "Make rooms and play matches, though the server has a world",
            .value = &flags->match},
           {.name = "--people",
            .help = "In each room made, seats to leave open and wait for",
            .value = &flags->people,
            .most = 63},
           {.name = "--computers",
            .help = "In each room made, computer opponents",
            .value = &flags->computers,
            .most = 63},
           {.name = "--map", .help = "Which of the server's maps; its only one by default", .value = &flags->map},
           {.name = "--victory", .help = "Which of the game's ways to win", .value = &flags->victory},
           {.name = "--authority",
            .help = "PEM certificates to trust for wss://",
            .value = &flags->authority,
            .is_path = true},
           json_flag(flags->json)},
      .run = [flags, games] { return report_on_bots(*flags, games); }};
}

}  // namespace myriad::cli
