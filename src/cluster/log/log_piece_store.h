// Checkpoints in a cluster's logs. Each worker appends all its pieces every time, in batches, so that whatever is older
// than a checkpoint can be dropped. One manifest commits the parts of all the workers.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "base/refusal.h"
#include "cluster/layout.h"
#include "cluster/log/durable_log.h"
#include "store/checkpoint/piece_store.h"
#include "store/journal/applied_requests.h"

namespace myriad::cluster {

// The second added `kept_from`, and each client's earlier requests. The third holds the checkpointer's pieces.
inline constexpr uint32_t manifest_format_version = 3;
// Encoding this much takes about 10 ms.
inline constexpr size_t batch_bytes = size_t{192} * 1024;

// One worker's share of a checkpoint.
struct Part {
  // An entry of the log of pieces.
  struct Batch {
    LogPosition at = 0;
    std::vector<RegionSample> regions;  // One that has any has nothing else.
    uint64_t digest = 0;                // The sum of its pieces'.

    static void describe(Describe<Batch>& batch) {
      batch.field("at", &Batch::at);
      batch.field("regions", &Batch::regions);
      batch.field("digest", &Batch::digest).since(3);
    }
  };

  LogPosition legacy_save = 0;  // See legacy_checkpoint.h.
  std::vector<Batch> batches;

  static void describe(Describe<Part>& part) {
    part.field("legacy_save", &Part::legacy_save);
    part.field("batches", &Part::batches);
  }
};

// An entry of the log of manifests.
struct ManifestEntry : Manifest {
  std::string game;
  std::string description;
  uint64_t hash = 0;
  LogPosition journal_at = 0;  // Of its tick's entry.
  std::string requests;
  std::vector<Part> parts;    // The first has the shared state.
  LogPosition kept_from = 0;  // What is before this in the logs may be missing.
  uint32_t format = manifest_format_version;

  // With no parts yet.
  static ManifestEntry of(const Game& game, Tick tick, uint64_t hash, LogPosition journal_at,
                          std::span<const AppliedRequest> requests);
  void add(Part part);
  // Throws a Refusal if it is of a later format.
  static ManifestEntry read(std::string_view bytes);
  // In the format that it was read in.
  std::string write() const;
  // Throws a Refusal if it is of none of these.
  const Game& game_among(std::span<const Game* const> games) const;
  RecentRequests recent_requests() const;
  bool is_sound() const { return !parts.empty(); }

  static void describe(Describe<ManifestEntry>& manifest) {
    manifest.field("game", &ManifestEntry::game);
    manifest.field("rules", &ManifestEntry::rules);
    manifest.field("description", &ManifestEntry::description);
    manifest.field("tick", &ManifestEntry::tick);
    manifest.field("hash", &ManifestEntry::hash);
    manifest.field("journal_at", &ManifestEntry::journal_at);
    manifest.field("requests", &ManifestEntry::requests);
    manifest.field("parts", &ManifestEntry::parts);
    manifest.field("kept_from", &ManifestEntry::kept_from).since(2);
    manifest.field("digest", &ManifestEntry::digest).since(3);
  }
};

// Keeps the latest of each piece in memory, so that what has not changed is not encoded again.
class LogPieceWriter : public PieceWriter {
 public:
  void put(Piece piece) override;
  void erase(PieceKey key) override { pieces_.erase(key); }

  // Gives the part with its last batch. Nothing may be put or erased between its first batch and then.
  std::optional<Part> append_batch(DurableLog& durable_log);

 private:
  std::map<PieceKey, Piece> pieces_;
  std::vector<const Piece*> waiting_;  // The next is at the back.
  Part part_;
};

// A later checkpoint has been committed, and what was being read has been dropped.
class LogTruncated : public Refusal {
 public:
  LogTruncated() : Refusal("part of the checkpoint or the journal is missing") {}
};

// Gives the entry at a position in the log of pieces.
using BatchSource = std::function<std::string(LogPosition)>;
// The source throws LogTruncated. It calls `attend` after each entry.
BatchSource batches_in(DurableLog& durable_log, std::function<void()> attend);

class LogPieceReader : public PieceReader {
 public:
  LogPieceReader(const ManifestEntry& manifest, BatchSource source) : manifest_(manifest), source_(std::move(source)) {}

  std::string name() const override { return "the cluster's checkpoint"; }
  const Manifest& manifest() const override { return manifest_; }
  const std::string& description() const override { return manifest_.description; }
  uint64_t each_piece(const WorldScope& scope, const Visit& visit) override;
  [[noreturn]] void damaged(const std::string& cause) const override { throw CorruptData(cause); }

 private:
  const ManifestEntry& manifest_;
  BatchSource source_;
};

}  // namespace myriad::cluster
