// What the checkpointer needs of a place that keeps checkpoints. A store implements `PieceWriter` and `PieceReader`,
// and keeps each manifest: see store/sqlite/sqlite_piece_store.h, and cluster/log/log_piece_store.h.
#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "myriad/fixed/hash.h"
#include "sim/simulation.h"

namespace myriad {

struct PieceKey {
  // The values are stored, so they never change. Only a share without the head has a piece for its deaths.
  enum class Sort : uint8_t { head, requests, chunk, service, region, deaths, id_key, last = id_key };

  Sort sort = Sort::head;
  uint64_t name = 0;

  auto operator<=>(const PieceKey&) const = default;
};

struct Piece {
  PieceKey key;
  std::string bytes;
  uint64_t digest = 0;
  // For a store that indexes its regions.
  std::optional<RegionKey> region = {};
  uint32_t entities = 0;
};

// A checkpoint exists once this is durable, which must be after all its pieces are.
struct Manifest {
  Tick tick = 0;
  uint64_t rules = 0;   // Those that wrote it, and that the journal after it ran under.
  uint64_t digest = 0;  // The digests of all its pieces are added to this, so that a missing one is noticed.

  static Manifest of(Tick tick, uint64_t rules, uint64_t digest_of_pieces) {
    return {tick, rules, hash_of(tick, rules) + digest_of_pieces};
  }
};

// Is told how the next checkpoint differs from the last. Every other piece stays as it was.
class PieceWriter {
 public:
  virtual ~PieceWriter() = default;
  // In place of any with its key.
  virtual void put(Piece piece) = 0;
  virtual void erase(PieceKey key) = 0;
};

// One stored checkpoint.
class PieceReader {
 public:
  using Visit = std::function<void(PieceKey key, std::string_view bytes)>;

  virtual ~PieceReader() = default;
  // What a message calls the store.
  virtual std::string name() const = 0;
  virtual const Manifest& manifest() const = 0;
  // What `Game::description` gave under the manifest's rules.
  virtual const std::string& description() const = 0;
  // The head comes first. Regions outside the scope may be left out; it returns the sum of their digests.
  virtual uint64_t each_piece(const WorldScope& scope, const Visit& visit) = 0;
  // Throws a Refusal.
  [[noreturn]] virtual void damaged(const std::string& cause) const = 0;
};

}  // namespace myriad
