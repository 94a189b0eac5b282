#include "cluster/log/checkpoints.h"

#include <spdlog/spdlog.h>

#include "base/refusal.h"
#include "base/text.h"
#include "protocol/session/messages.h"
#include "sim/save/migration.h"
#include "sim/save/save.h"
#include "store/checkpoint/snapshot.h"

namespace myriad::cluster {
namespace {

// Encoding one takes about 10 ms.
constexpr size_t piece_bytes = size_t{192} * 1024;

struct PackedRegion {
  Tick encoded_at = 0;
  std::string bits;

  static void describe(Describe<PackedRegion>& region) {
    region.field("encoded_at", &PackedRegion::encoded_at);
    region.field("bits", &PackedRegion::bits);
  }
};

}  // namespace

std::string piece_at(DurableLog& durable_log, LogPosition position) {
  LogResult piece = durable_log.at(logs::pieces, position);
  if (!piece.ok()) throw LogTruncated();
  return std::move(piece.bytes);
}

Manifest Manifest::of(const Game& game, Tick tick, uint64_t hash, LogPosition journal_at,
                      std::span<const AppliedRequest> requests) {
  BitWriter out;
  write_requests(out, requests);
  return {std::string(game.name), protocol::rules_hash(game), game.description(), tick, hash, journal_at, out.take()};
}

std::string foreign_tail_advice(const Manifest& manifest) {
  return fmt::format(
      "the journal goes on past the checkpoint of tick {}, under other rules; run the old build and "
      "stop its coordinators with SIGTERM, then try again; or pass --replay-anyway to run those ticks under this "
      "build's rules",
      manifest.tick);
}

Manifest Manifest::read(std::string_view bytes) {
  BitReader in(bytes);
  auto manifest = get<Manifest>(in, read_format(in, manifest_format_version, "the cluster's world is"));
  finish(in);
  return manifest;
}

std::string Manifest::write() const {
  BitWriter out;
  out.bits(manifest_format_version, 32);
  put(out, *this);
  return out.take();
}

const Game& Manifest::game_among(std::span<const Game* const> games) const {
  const auto found = std::ranges::find(games, game, &Game::name);
  if (found == games.end())
    throw Refusal(
        fmt::format("the cluster's world is of the game {}, which this program does not have", excerpt(game)));
  return **found;
}

RecentRequests Manifest::recent_requests() const {
  BitReader in(requests);
  RecentRequests recent;
  recent.add(read_requests(in));
  return recent;
}

void PartWriter::begin(const World& world, bool with_shared_state) {
  rest_ = without_regions(world, {.shared_state = with_shared_state, .services = true});
  std::map<RegionKey, Copy> before = std::exchange(copies_, {});
  for (const Region* region : Survey(world).regions()) {
    if (region->bounds.empty()) continue;
    Copy& copy = before[region->key];
    if (copy.revision != region->revision)
      copy = {region->revision, region->population(), copy_of(world.game(), *region), world.tick()};
    copies_.emplace_hint(copies_.end(), region->key, std::move(copy));
  }
  next_ = copies_.begin();
  part_ = {};
}

std::optional<Part> PartWriter::write_piece(DurableLog& durable_log) {
  if (next_ == copies_.end()) {
    part_.rest = durable_log.append(logs::pieces, save_world(Survey(*rest_)));
    rest_.reset();
    return std::exchange(part_, {});
  }
  Part::Piece piece;
  std::vector<PackedRegion> packed;
  for (size_t bytes = 0; next_ != copies_.end() && bytes < piece_bytes; ++next_) {
    auto& [key, copy] = *next_;
    if (copy.region) {
      BitWriter out;
      StateWriter(out, rest_->game(), copy.encoded_at, coding_in(rest_->game(), key)).region(copy.region.get());
      copy.bits = out.take();
      copy.region.reset();
    }
    bytes += copy.bits.size();
    piece.regions.push_back({key, copy.entities, copy.entities});
    packed.push_back({copy.encoded_at, copy.bits});
  }
  piece.at = durable_log.append(logs::pieces, pack(packed));
  part_.pieces.push_back(std::move(piece));
  return std::nullopt;
}

std::unique_ptr<World> load_share(DurableLog& durable_log, const Manifest& manifest, const Game& game,
                                  const WorldScope& share, bool all_deaths,
                                  const std::function<void()>& after_each_piece) {
  MigrationReport unread;
  const auto read_piece = [&](LogPosition at) { return piece_at(durable_log, at); };
  return load_share(read_piece, manifest, game, share, all_deaths, after_each_piece, unread);
}

std::unique_ptr<World> load_share(const PieceReader& read_piece, const Manifest& manifest, const Game& game,
                                  const WorldScope& share, bool all_deaths,
                                  const std::function<void()>& after_each_piece, MigrationReport& report) {
  std::unique_ptr<World> world = world_from(game, read_piece(manifest.parts.front().rest), &report);
  World::GlobalState globals = world->globals();
  uint64_t deaths = world->deaths();
  for (const Part& part : std::span(manifest.parts).subspan(1)) {
    MigrationReport of_part;
    const std::unique_ptr<World> other = world_from(game, read_piece(part.rest), &of_part);
    // Only its services are taken; the rest repeats the first part.
    for (const MigrationReport::Change& change : of_part.changes) {
      if (change.what.starts_with("service ")) report.add(change);
    }
    globals.services.insert(other->globals().services.begin(), other->globals().services.end());
    deaths += other->deaths();
    after_each_piece();
  }
  world->restore(std::move(globals), all_deaths ? deaths : 0);
  world->limit_to(share);

  auto planned = Migration::plan(manifest.description, game);
  if (!planned) throw Refusal("the cluster's checkpoint: " + planned.error());
  Migration& migration = **planned;
  for (const Part& part : manifest.parts) {
    for (const Part::Piece& piece : part.pieces) {
      if (std::ranges::none_of(piece.regions, [&](const RegionSample& region) { return world->owns(region.key); }))
        continue;
      const auto packed = unpack<std::vector<PackedRegion>>(read_piece(piece.at));
      if (packed.size() != piece.regions.size()) throw CorruptData("a piece is not the one that its manifest lists");
      for (size_t index = 0; index < packed.size(); ++index) {
        const RegionKey& key = piece.regions[index].key;
        if (!world->owns(key)) continue;
        BitReader in(packed[index].bits);
        std::vector<EntityCopy> entities =
            StateReader(in, migration.source(), packed[index].encoded_at, coding_in(game, key)).entities(key);
        finish(in);
        world->put_region(key, migration.carry(std::move(entities)));
      }
      after_each_piece();
    }
  }
  for (const MigrationReport::Change& change : migration.report().changes) report.add(change);
  return world;
}

std::optional<LogPosition> found_world(DurableLog& durable_log, const World& world,
                                       std::span<const AppliedRequest> requests) {
  Manifest manifest = Manifest::of(world.game(), world.tick(), Survey(world).hash(), 0, requests);
  PartWriter writer;
  for (writer.begin(world, true); manifest.parts.empty();) {
    if (std::optional<Part> part = writer.write_piece(durable_log)) manifest.parts.push_back(std::move(*part));
  }
  return durable_log.append_after(logs::manifests, manifest.write(), 0);
}

std::deque<Manifest> checkpoints_since_upgrade(DurableLog& durable_log) {
  std::deque<Manifest> manifests;
  const LogResult last = durable_log.last(logs::manifests);
  LogResult stored = {.at = last.ok() ? Manifest::read(last.bytes).kept_from : 0};
  while ((stored = durable_log.first_after(logs::manifests, stored.at)).ok()) {
    Manifest manifest = Manifest::read(stored.bytes);
    if (!manifests.empty() && manifests.back().rules != manifest.rules) manifests.clear();
    manifests.push_back(std::move(manifest));
  }
  if (manifests.empty()) throw Refusal("the cluster has no world");
  return manifests;
}

LogPosition read_journal(DurableLog& durable_log, const Manifest& manifest,
                         const std::function<void(Tick, std::string entry)>& take, LogPosition through) {
  LogPosition last = manifest.journal_at;
  for (Tick tick = manifest.tick + 1;; ++tick) {
    LogResult entry = durable_log.first_after(logs::journal, last);
    if (!entry.ok() || entry.at > through) return last;
    if (BitReader(entry.bytes).number() != tick) throw LogTruncated();
    last = entry.at;
    take(tick, std::move(entry.bytes));
  }
}

JournalEntry entry_from(const Game& game, Tick tick, std::string_view bytes) {
  Result<JournalEntry> entry = read_entry(game, tick, bytes);
  if (!entry) throw CorruptData(entry.error());
  return std::move(*entry);
}

}  // namespace myriad::cluster
