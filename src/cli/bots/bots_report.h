// What `myriad bots` tells a person: a line of progress while they play, and a report at the end.
#pragma once

#include <string>

#include "cli/bots/bots.h"

namespace myriad::cli {

std::string progress_in_words(const BotOptions& options, const BotProgress& progress);
std::string report_in_words(const BotOptions& options, const BotReport& report);

}  // namespace myriad::cli
