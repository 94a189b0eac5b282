// Who may read `/metrics` and desync reports from elsewhere.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "net/web_server.h"

namespace myriad::cli {

struct MetricsFlags {
  std::vector<std::string> allow;
  std::string token_file;

  std::vector<Flag> declare();
  // Throws a Refusal for a bad token file.
  net::OperatorAccess load() const;
};

}  // namespace myriad::cli
