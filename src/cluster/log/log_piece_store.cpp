#include "cluster/log/log_piece_store.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "protocol/session/messages.h"

namespace myriad::cluster {
namespace {

struct BatchedPiece : PieceKey {
  std::string bytes;

  static void describe(Describe<BatchedPiece>& piece) {
    piece.field("sort", &BatchedPiece::sort)
        .choices({"head", "requests", "chunk", "service", "region", "deaths", "id_key"});
    piece.field("name", &BatchedPiece::name);
    piece.field("bytes", &BatchedPiece::bytes);
  }
};

}  // namespace

ManifestEntry ManifestEntry::of(const Game& game, Tick tick, uint64_t hash, LogPosition journal_at,
                                std::span<const AppliedRequest> requests) {
  BitWriter out;
  write_requests(out, requests);
  return {Manifest::of(tick, protocol::rules_hash(game), 0),
          std::string(game.name),
          game.description(),
          hash,
          journal_at,
          out.take()};
}

void ManifestEntry::add(Part part) {
  for (const Part::Batch& batch : part.batches) digest += batch.digest;
  parts.push_back(std::move(part));
}

ManifestEntry ManifestEntry::read(std::string_view bytes) {
  BitReader in(bytes);
  const uint32_t format = read_format(in, manifest_format_version, "the cluster's world is");
  auto manifest = get<ManifestEntry>(in, format);
  manifest.format = format;
  finish(in);
  return manifest;
}

std::string ManifestEntry::write() const {
  BitWriter out;
  out.bits(format, 32);
  put(out, *this, format);
  return out.take();
}

const Game& ManifestEntry::game_among(std::span<const Game* const> games) const {
  const auto found = std::ranges::find(games, game, &Game::name);
  if (found == games.end())
    throw Refusal(
        fmt::format("the cluster's world is of the game {}, which this program does not have", excerpt(game)));
  return **found;
}

RecentRequests ManifestEntry::recent_requests() const {
  BitReader in(requests);
  RecentRequests recent;
  recent.add(read_requests(in));
  return recent;
}

void LogPieceWriter::put(Piece piece) {
  const PieceKey key = piece.key;
  pieces_[key] = std::move(piece);
}

std::optional<Part> LogPieceWriter::append_batch(DurableLog& durable_log) {
  if (waiting_.empty()) {
    for (const auto& entry : pieces_) waiting_.push_back(&entry.second);
    // The head first, and the regions last and in order, so that a worker finds its own in few batches.
    std::ranges::sort(waiting_, std::greater(), [](const Piece* piece) { return std::tie(piece->region, piece->key); });
  }
  Part::Batch batch;
  std::vector<BatchedPiece> pieces;
  for (size_t bytes = 0; !waiting_.empty() && bytes < batch_bytes; waiting_.pop_back()) {
    const Piece& piece = *waiting_.back();
    if (piece.region && pieces.size() != batch.regions.size()) break;
    if (piece.region) batch.regions.push_back({*piece.region, piece.entities, piece.entities});
    batch.digest += piece.digest;
    bytes += piece.bytes.size();
    pieces.push_back({piece.key, piece.bytes});
  }
  batch.at = durable_log.append(logs::pieces, pack(pieces));
  part_.batches.push_back(std::move(batch));
  if (!waiting_.empty()) return std::nullopt;
  return std::exchange(part_, {});
}

BatchSource batches_in(DurableLog& durable_log, std::function<void()> attend) {
  return [&durable_log, attend = std::move(attend)](LogPosition at) {
    LogResult entry = durable_log.at(logs::pieces, at);
    if (!entry.ok()) throw LogTruncated();
    attend();
    return std::move(entry.bytes);
  };
}

uint64_t LogPieceReader::each_piece(const WorldScope& scope, const Visit& visit) {
  const auto is_wanted = [&](const RegionSample& region) { return !scope.region || scope.region(region.key); };
  uint64_t left_out = 0;
  for (const Part& part : manifest_.parts) {
    for (const Part::Batch& batch : part.batches) {
      if (batch.regions.empty() || std::ranges::any_of(batch.regions, is_wanted)) {
        for (const BatchedPiece& piece : unpack<std::vector<BatchedPiece>>(source_(batch.at)))
          visit(piece, piece.bytes);
      } else {
        left_out += batch.digest;
      }
    }
  }
  return left_out;
}

}  // namespace myriad::cluster
