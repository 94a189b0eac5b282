// A replay of a stretch of a kept world, made from its checkpoints and journal.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "protocol/lobby/recording.h"

namespace myriad {

// By default, all that these rules ran. It changes nothing, so it is safe while serving. Throws a Refusal.
protocol::Recording record_stretch(const std::filesystem::path& data, std::span<const Game* const> games,
                                   std::optional<Tick> from, std::optional<Tick> to,
                                   Parallel& parallel = Parallel::serial());

}  // namespace myriad
