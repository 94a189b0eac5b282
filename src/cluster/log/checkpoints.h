// A cluster's checkpoints and journal. Each worker writes its part, and one manifest commits them all.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "base/refusal.h"
#include "cluster/layout.h"
#include "cluster/log/durable_log.h"
#include "cluster/transport/world_parts.h"
#include "store/journal/entry.h"

namespace myriad::cluster {

// The second added `kept_from`, and each client's earlier requests.
inline constexpr uint32_t manifest_format_version = 2;

struct Part {
  struct Piece {
    LogPosition at = 0;
    std::vector<RegionSample> regions;

    static void describe(Describe<Piece>& piece) {
      piece.field("at", &Piece::at);
      piece.field("regions", &Piece::regions);
    }
  };

  LogPosition rest = 0;  // A save with no regions. The first part's has the shared state.
  std::vector<Piece> pieces;

  static void describe(Describe<Part>& part) {
    part.field("rest", &Part::rest);
    part.field("pieces", &Part::pieces);
  }
};

struct Manifest {
  std::string game;
  uint64_t rules = 0;
  std::string description;
  Tick tick = 0;
  uint64_t hash = 0;
  LogPosition journal_at = 0;  // Of its tick's entry.
  std::string requests;
  std::vector<Part> parts;
  LogPosition kept_from = 0;  // What is before this in the logs may be missing.

  static Manifest of(const Game& game, Tick tick, uint64_t hash, LogPosition journal_at,
                     std::span<const AppliedRequest> requests);
  // Throws a Refusal if it is of a later format.
  static Manifest read(std::string_view bytes);
  std::string write() const;
  // Throws a Refusal if it is of none of these.
  const Game& game_among(std::span<const Game* const> games) const;
  RecentRequests recent_requests() const;
  bool is_sound() const { return !parts.empty(); }

  static void describe(Describe<Manifest>& manifest) {
    manifest.field("game", &Manifest::game);
    manifest.field("rules", &Manifest::rules);
    manifest.field("description", &Manifest::description);
    manifest.field("tick", &Manifest::tick);
    manifest.field("hash", &Manifest::hash);
    manifest.field("journal_at", &Manifest::journal_at);
    manifest.field("requests", &Manifest::requests);
    manifest.field("parts", &Manifest::parts);
    manifest.field("kept_from", &Manifest::kept_from).since(2);
  }
};

// Why a journal that other rules took past this checkpoint cannot be used, and what to do.
std::string foreign_tail_advice(const Manifest& manifest);

// A later checkpoint has been committed, and what was being read has been dropped.
class LogTruncated : public Refusal {
 public:
  LogTruncated() : Refusal("part of the checkpoint or the journal is missing") {}
};

// Writes one worker's parts, a piece at a time. A region that has not changed is not encoded again.
class PartWriter {
 public:
  // Copies what it needs, so the world may go on.
  void begin(const World& world, bool with_shared_state);
  bool is_under_way() const { return rest_ != nullptr; }
  Tick tick() const { return rest_->tick(); }
  // Gives the part when the last piece is written.
  std::optional<Part> write_piece(DurableLog& durable_log);

 private:
  struct Copy {
    uint64_t revision = 0;
    uint32_t entities = 0;
    std::shared_ptr<const Region> region;  // Until it is encoded.
    Tick encoded_at = 0;
    std::string bits;
  };

  std::unique_ptr<World> rest_;
  std::map<RegionKey, Copy> copies_;
  std::map<RegionKey, Copy>::iterator next_;
  Part part_;
};

// The share of the checkpoint, migrated if need be. The deaths go to the one with `all_deaths`.
std::unique_ptr<World> load_share(DurableLog& durable_log, const Manifest& manifest, const Game& game,
                                  const WorldScope& share, bool all_deaths,
                                  const std::function<void()>& after_each_piece);
// The same from anywhere, and `report` says what the migration did.
using PieceReader = std::function<std::string(LogPosition)>;
std::unique_ptr<World> load_share(const PieceReader& read_piece, const Manifest& manifest, const Game& game,
                                  const WorldScope& share, bool all_deaths,
                                  const std::function<void()>& after_each_piece, MigrationReport& report);
// Throws LogTruncated.
std::string piece_at(DurableLog& durable_log, LogPosition position);

// Makes this the cluster's world. Empty if it has one.
std::optional<LogPosition> found_world(DurableLog& durable_log, const World& world,
                                       std::span<const AppliedRequest> requests = {});

// Those that are kept, oldest first, and at least one. Throws a Refusal if the cluster has no world.
std::deque<Manifest> checkpoints_since_upgrade(DurableLog& durable_log);

// Calls `take` for each tick after the checkpoint, and returns the position of the journal's last entry.
LogPosition read_journal(DurableLog& durable_log, const Manifest& manifest,
                         const std::function<void(Tick, std::string entry)>& take, LogPosition through = UINT64_MAX);
// Throws CorruptData.
JournalEntry entry_from(const Game& game, Tick tick, std::string_view bytes);

}  // namespace myriad::cluster
