#include "cli/serve/metrics_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"

namespace myriad::cli {
namespace {

constexpr size_t shortest_metrics_token = 12;
constexpr size_t longest_metrics_token = 1024;

std::string read_metrics_token(const std::string& file) {
  const std::string text = plain_text(read_file(file, 4 * longest_metrics_token));
  Lines lines(text, file);
  const std::string_view token = lines.next().value_or("");
  if (token.size() < shortest_metrics_token || token.size() > longest_metrics_token || lines.next() ||
      !std::ranges::all_of(token, [](unsigned char byte) { return byte > ' ' && byte <= '~'; })) {
    throw Refusal(fmt::format("{}: a metrics token is one line of {} to {} ASCII characters, with no spaces", file,
                              shortest_metrics_token, longest_metrics_token));
  }
  return std::string(token);
}

}  // namespace

std::vector<Flag> MetricsFlags::declare() {
  return {{.name = "--metrics-allow", .help = "An address or a CIDR range that may read /metrics", .value = &allow},
          {.name = "--metrics-token-file",
           .help = "Holds a bearer token for /metrics, which this machine's own programs then need too",
           .value = &token_file,
           .is_path = true}};
}

net::OperatorAccess MetricsFlags::load() const {
  return {.ranges = allow, .token = token_file.empty() ? "" : read_metrics_token(token_file)};
}

}  // namespace myriad::cli
