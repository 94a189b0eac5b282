#include "client/replica/map/map_replica.h"

#include "client/view/map_view.h"

namespace myriad {
namespace {

void add_streamed_entities(DrawList& list, const StreamedState& streamed, Tick now) {
  std::vector<uint32_t> indices;  // In the list's names, by index in the stream's.
  for (const std::string& name : streamed.names()) indices.push_back(list.names.index_of(name));
  streamed.each([&](const StreamedState::Entry& entry) {
    const Point at = entry.at(now);
    const uint32_t flags = EntityView::in_sight | flag_if(at != entry.at(now - 1), EntityView::moved) |
                           flag_if(entry.struck_at == now, EntityView::striking) |
                           flag_if(entry.dying, EntityView::dying);
    list.entities.push_back({entry.latest, flags, entry.id, entry.latest.target, at});
    protocol::for_each_name(list.entities.back(), [&](uint32_t& index) { index = indices[index]; });
  });
}

}  // namespace

bool MapReplica::accepts(protocol::Frame kind) const {
  return kind == protocol::Frame::tick || kind == protocol::Frame::backfill;
}

ReplicaOutput MapReplica::receive(protocol::Frame kind, BitReader& in, Player /*viewer*/) {
  if (kind == protocol::Frame::tick) return receive_tick(in);
  if (std::unique_ptr<MapState> backfilled = backfill_.receive(in, *state_)) {
    state_ = std::move(backfilled);
    checks_failed_in_a_row_ = 0;
  }
  return {};
}

ReplicaOutput MapReplica::receive_tick(BitReader& in) {
  const Tick before = tick();
  const MapState::Checksums checksums = state_->advance(in);
  ReplicaOutput output = {{tick() - before, checksums.count + checksums.streams, checksums.failed.size()}};
  if (checksums.failed.empty()) {
    if (checksums.count != 0) checks_failed_in_a_row_ = 0;
    return output;
  }
  // A desync that survives one resync has spread, so the second request is for everything.
  protocol::Resend resend;
  if (++checks_failed_in_a_row_ == 1) {
    for (const RegionKey& key : checksums.failed) resend.regions.push_back(key.corner());
  }
  output.requests.push_back(Value::of(std::move(resend)));
  return output;
}

Replica::Counts MapReplica::counts() const {
  return {population_of(world()) + state_->streamed().size(), world().deaths() + state_->streamed().deaths()};
}

ReplicaSurvey MapReplica::survey(Player /*viewer*/) const {
  std::unique_ptr<Simulation> own = state_->streamed().own_entities();
  return {own ? Survey({&world(), own.get()}) : Survey(world()), std::move(own)};
}

void MapReplica::fill(DrawList& list, Player viewer) {
  list.afterimages.keep_from_lost_regions(list.entities, state_->known(), world(), viewer);
  list_simulated_entities(list, world(), viewer);
  const size_t simulated = list.entities.size();
  add_streamed_entities(list, state_->streamed(), tick());
  list.afterimages.append_to(list.entities, tick());
  mark_in_sight(list, simulated, world(), viewer);
}

std::vector<ChunkKey> MapReplica::chunks_to_draw(Player /*viewer*/) const {
  std::vector<ChunkKey> chunks;
  for (const RegionKey& key : state_->occupied_regions()) chunks.push_back(key.chunk());
  return chunks;
}

void MapReplica::add_to_status(Json& status) const { add_map_status(status, world()); }

}  // namespace myriad
