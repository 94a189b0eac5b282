// The one build that a cluster's logs keep: that of the rules which the journal runs under.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/sandbox.h"
#include "cluster/log/durable_log.h"

namespace myriad::cluster {

// The program and then its libraries, each compressed. Packing and unpacking are slow, and touch no log.
struct PackedBuild {
  std::vector<std::string> files;

  // These two throw a Refusal.
  static PackedBuild of(std::span<const std::filesystem::path> files);
  Executable unpack() const;
};

bool is_build_kept(DurableLog& durable_log, uint64_t rules);
// In place of the one before.
void keep_build(DurableLog& durable_log, uint64_t rules, const PackedBuild& build,
                const std::function<void()>& after_each_piece);
std::optional<PackedBuild> read_build(DurableLog& durable_log, uint64_t rules,
                                      const std::function<void()>& after_each_piece);

}  // namespace myriad::cluster
