#include "cli/bots/bots_report.h"

#include <fmt/format.h>

#include <map>

#include "cli/figures.h"

namespace myriad::cli {
namespace {

constexpr size_t most_reasons_told = 5;

std::string bytes_in_words(double bytes) {
  if (bytes < 1e3) return fmt::format("{:.0f} B", bytes);
  return bytes < 1e6 ? fmt::format("{:.1f} KB", bytes / 1e3) : fmt::format("{:.1f} MB", bytes / 1e6);
}

std::string verdict_on(const BotOptions& options, const BotReport& report) {
  std::string text;
  if (report.mismatches != 0)
    text += fmt::format("FAILED: a replica differed from the server's world {} times.\n", report.mismatches);
  if (!report.failures.empty())
    text += fmt::format("FAILED: {} of {} dropped out.\n", report.failures.size(), options.count);
  std::map<std::string, size_t> reasons;
  for (const std::string& reason : report.failures) {
    if (reasons.size() < most_reasons_told || reasons.contains(reason)) ++reasons[reason];
  }
  for (const auto& [reason, count] : reasons) text += fmt::format("  {} because: {:?}\n", count, reason);
  return text.empty() ? "Passed: every bot played to the end, and no replica differed.\n" : text;
}

}  // namespace

std::string progress_in_words(const BotOptions& options, const BotProgress& progress) {
  return fmt::format("{} of {} s: {} of {} playing, {} orders, {} received, {} mismatches", progress.seconds,
                     options.duration.count(), progress.playing, options.count, progress.orders,
                     bytes_in_words(static_cast<double>(progress.bytes_down)), progress.mismatches);
}

std::string report_in_words(const BotOptions& options, const BotReport& report) {
  std::string text = fmt::format("{} {} at {}\n", options.count, options.count == 1 ? "bot" : "bots", options.url);
  const auto line = [&](const char* topic, const std::string& words) {
    text += fmt::format("  {:<13}{}\n", topic, words);
  };
  line("Play", fmt::format("at least {} ticks each, knowing {:.0f} units on average; {} deaths seen", report.ticks,
                           report.units_known_mean, report.deaths_seen));
  line("Orders", fmt::format("{} accepted, {} refused, {} unanswered", report.orders, report.orders_refused,
                             report.orders_unanswered));
  if (!report.ack_ms.empty()) {
    line("Answers", fmt::format("half within {:.0f} ms, 99% within {:.0f} ms", percentile_of(report.ack_ms, 0.5),
                                percentile_of(report.ack_ms, 0.99)));
  }
  line("Traffic",
       fmt::format("{} a second to each after the warm-up, {} in all", bytes_in_words(report.bytes_per_client_second),
                   bytes_in_words(static_cast<double>(report.bytes_down))));
  line("Checksums", fmt::format("{} checked, {} wrong", report.checksums, report.mismatches));
  line("Connections", fmt::format("{} made again, {} lost for good", report.reconnects, report.failures.size()));
  if (options.jobs) line("Jobs", fmt::format("{} done", report.jobs_done));
  if (report.scores != 0) line("Matches", fmt::format("{} bots saw theirs end; hash {}", report.scores, report.hash));
  return text + verdict_on(options, report);
}

}  // namespace myriad::cli
