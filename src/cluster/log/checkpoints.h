// A cluster's checkpoints and journal. Each worker writes its part, and one manifest commits them all.
#pragma once

#include <deque>
#include <memory>

#include "cluster/log/log_piece_store.h"
#include "store/checkpoint/checkpointer.h"
#include "store/journal/entry.h"

namespace myriad::cluster {

// Why a journal that other rules took past this checkpoint cannot be used, and what to do.
std::string foreign_tail_advice(const ManifestEntry& manifest);

// Writes one worker's parts, a little at a time.
class PartWriter {
 public:
  PartWriter() = default;
  PartWriter(const PartWriter&) = delete;
  PartWriter& operator=(const PartWriter&) = delete;

  // Copies what it needs, so the world may go on.
  void begin(const Simulation& world, bool with_shared_state);
  bool is_under_way() const { return is_under_way_; }
  Tick tick() const { return checkpointer_.tick(); }
  // Encodes and appends at most a batch's worth. Gives the part when all of it is written.
  std::optional<Part> write_some(DurableLog& durable_log);

 private:
  Capture capture_;
  LogPieceWriter pieces_;
  Checkpointer checkpointer_{pieces_};
  bool is_under_way_ = false;
};

// All of a world as one part. `attend` is called often.
Part write_whole(DurableLog& durable_log, const Simulation& world, const std::function<void()>& attend);

// What is within the scope, with the deaths of the whole world, from a checkpoint of any format.
LoadedWorld load_checkpoint(const ManifestEntry& manifest, const BatchSource& source, const Game& game,
                            const WorldScope& scope = {});

// Makes this the cluster's world. Empty if it has one.
std::optional<LogPosition> found_world(DurableLog& durable_log, const Simulation& world,
                                       std::span<const AppliedRequest> requests = {});

// Those that are kept, oldest first, and at least one. Throws a Refusal if the cluster has no world.
std::deque<ManifestEntry> checkpoints_since_upgrade(DurableLog& durable_log);

// Calls `take` for each tick after the checkpoint, and returns the position of the journal's last entry.
LogPosition read_journal(DurableLog& durable_log, const ManifestEntry& manifest,
                         const std::function<void(Tick, std::string entry)>& take, LogPosition through = UINT64_MAX);
// Throws CorruptData.
JournalEntry entry_from(const Game& game, Tick tick, std::string_view bytes);

}  // namespace myriad::cluster
