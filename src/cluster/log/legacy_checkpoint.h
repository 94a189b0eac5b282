// Reads a cluster's checkpoint of format 1 or 2. Each part is a save without regions, and batches of regions alone.
#pragma once

#include "cluster/log/log_piece_store.h"
#include "store/checkpoint/checkpointer.h"

namespace myriad::cluster {

inline constexpr uint32_t last_legacy_format = 2;

LoadedWorld load_legacy_checkpoint(const ManifestEntry& manifest, const BatchSource& source, const Game& game,
                                   const WorldScope& scope);

}  // namespace myriad::cluster
