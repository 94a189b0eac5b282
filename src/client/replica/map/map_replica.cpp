#include "client/replica/map/map_replica.h"

#include "client/view/map_view.h"

namespace myriad {

bool MapReplica::accepts(protocol::Frame kind) const {
  return kind == protocol::Frame::tick || kind == protocol::Frame::backfill;
}

ReplicaOutput MapReplica::receive(protocol::Frame kind, BitReader& in, Player /*viewer*/) {
  if (kind == protocol::Frame::tick) return receive_tick(in);
  receive_fragment(in);
  return {};
}

void MapReplica::replace_stream(std::unique_ptr<StreamedMap> stream) {
  earlier_ground_revisions_ = ground_revision() + 1;
  const uint64_t deaths = counts().deaths;
  stream_ = std::move(stream);
  deaths_offset_ = deaths - state().counts().deaths;
  checks_failed_in_a_row_ = 0;
}

ReplicaOutput MapReplica::receive_tick(BitReader& in) {
  const protocol::TickHeader header = protocol::read_tick_header(in);
  if (stream_ && !header.streamed) in.fail("a predicted tick came before its backfill");
  if (!in.ok()) return {};
  const auto advance = [&](BitReader& packet) {
    return stream_ ? stream_->advance(packet) : regions_->advance(packet);
  };
  for (Tick idle = 0; idle < header.idle_ticks; ++idle) {
    BitReader empty(std::string_view("\0", 1));
    advance(empty);
  }
  if (header.streamed && !stream_)
    replace_stream(
        std::make_unique<StreamedMap>(world().game(), world().charter(), world().terrain().spec(), tick(), player_));
  const MapState::Checksums checksums = advance(in);
  ReplicaOutput output = ask_for_resync(checksums);
  output.totals = {header.idle_ticks + 1, checksums.count, checksums.failed.size()};
  return output;
}

ReplicaOutput MapReplica::ask_for_resync(const MapState::Checksums& checksums) {
  if (checksums.failed.empty()) {
    if (checksums.count != 0) checks_failed_in_a_row_ = 0;
    return {};
  }
  // A desync that survives one resync has spread, so the second request is for everything.
  protocol::Resend resend;
  if (++checks_failed_in_a_row_ == 1 && !stream_) {
    for (const RegionKey& key : checksums.failed) resend.regions.push_back(key.corner());
  }
  ReplicaOutput output;
  output.requests.push_back(Value::of(std::move(resend)));
  return output;
}

void MapReplica::receive_fragment(BitReader& in) {
  using Step = protocol::BackfillFragment::Step;
  const protocol::BackfillFragment fragment = protocol::read_backfill_fragment(in);
  if (!stream_) in.fail("a backfill fragment came to a client that is not streamed");
  if (!in.ok()) return;
  if (fragment.step == Step::first || fragment.step == Step::abandoned) {
    backfill_ = {};
    regions_.reset();
    if (fragment.step == Step::abandoned) return;
    regions_ = std::make_unique<PredictedRegions>(world().game(), world().charter(), world().terrain().spec(), tick());
  }
  if (!regions_) return in.fail("a backfill fragment came before the first");
  backfill_.add_bytes(fragment.bytes);
  apply_queued_packets(in);
  if (!in.ok() || fragment.step != Step::last) return;
  if (regions_->world().tick() != tick()) return in.fail("the last backfill fragment came too soon");
  backfill_ = {};
  replace_stream(nullptr);
}

void MapReplica::apply_queued_packets(BitReader& in) {
  while (const std::optional<std::string> body = backfill_.take_frame()) {
    BitReader packet(*body);
    if (regions_->world().tick() >= tick()) packet.fail("a tick is yet to come");
    if (packet.ok()) regions_->advance(packet);
    if (!packet.ok()) return in.fail("in the backfill, " + packet.error());
  }
  if (backfill_.size() > protocol::most_backfill_bytes) in.fail("the backfill is too long");
}

Replica::Counts MapReplica::counts() const {
  Counts counts = state().counts();
  counts.deaths += deaths_offset_;
  return counts;
}

void MapReplica::fill(DrawList& list, Player viewer) {
  list.afterimages.keep_from_lost_regions(list.entities, state().known(), world(), viewer);
  list_simulated_entities(list, world(), viewer);
  const size_t simulated = list.entities.size();
  state().add_to(list);
  list.afterimages.append_to(list.entities, tick());
  mark_in_sight(list, simulated, world(), viewer);
}

std::vector<ChunkKey> MapReplica::chunks_to_draw(Player /*viewer*/) const {
  std::vector<ChunkKey> chunks;
  for (const RegionKey& key : state().occupied_regions()) chunks.push_back(key.chunk());
  return chunks;
}

void MapReplica::add_to_status(Json& status) const { add_map_status(status, world()); }

}  // namespace myriad
