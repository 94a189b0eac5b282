// The coordinator's side of checkpoints. The workers write their parts while the world runs. The manifest commits
// them, and frees what came before the last one.
#pragma once

#include "cluster/coordinator/coordinator.h"
#include "cluster/coordinator/membership.h"
#include "cluster/log/log_piece_store.h"

namespace myriad::cluster {

class CheckpointCommitter {
 public:
  // Reads the latest manifest. Throws LogTruncated if there is none.
  CheckpointCommitter(const RoleContext& context, const CoordinatorOptions& options, Membership& membership);

  const ManifestEntry& latest() const { return latest_; }
  LogPosition latest_at() const { return latest_at_; }
  bool is_under_way() const { return pending_.has_value(); }
  bool is_due(const Game& game, Tick tick) const;

  // The workers have been asked for their parts.
  void begin(ManifestEntry manifest, Epoch epoch, const std::vector<Member>& workers);
  // True if the last part has now come, and the checkpoint is committed. Throws EpochStalled if the workers have made
  // no progress for `patience`.
  bool try_to_commit(Clock::Time patience);

 private:
  struct Pending {
    ManifestEntry manifest;
    Epoch epoch = 0;
    std::vector<Member> workers;
    std::vector<std::optional<Part>> parts;
    uint64_t steps = 0;
    Clock::Time stepped_at{};
  };

  void commit(ManifestEntry manifest);

  const RoleContext& context_;
  const CoordinatorOptions& options_;
  Membership& membership_;
  ManifestEntry latest_;
  LogPosition latest_at_ = 0;
  std::optional<Pending> pending_;
};

}  // namespace myriad::cluster
