#include "replication/map/own/own_prediction.h"

#include <algorithm>
#include <utility>

#include "schema/inspect.h"
#include "sim/storage/sort_unique.h"

namespace myriad {
namespace {

// An entity's whole state costs as much as streaming it for many seconds, so none is added in a hurry.
constexpr Tick ticks_between_additions = 10;
constexpr Tick calm_ticks_before_adding = 50;
constexpr Tick ticks_a_stranger_disturbs = 10;
constexpr uint8_t most_corrections_a_period = 5;
constexpr Tick ticks_a_period = 20;
constexpr Tick ticks_after_a_failure = 64;
constexpr uint8_t most_doublings = 4;

}  // namespace

OwnPrediction::OwnPrediction(Simulation& world, const Vision& vision, const GroundStream& ground, EntityStream& stream,
                             Player player)
    : world_(world),
      views_(world.predicted_views()),
      vision_(vision),
      ground_(ground),
      stream_(stream),
      player_(player),
      codec_(world.game(), player, stream.table(), [&stream](Id id) { return stream.handle_of(id); }) {}

OwnPrediction::~OwnPrediction() { register_view(false); }

void OwnPrediction::register_view(bool wanted) {
  if (std::exchange(is_registered_, wanted) == wanted) return;
  std::vector<PredictedView*>& views = (*views_)[player_];
  if (wanted) return views.push_back(this);
  std::erase(views, static_cast<PredictedView*>(this));
  if (views.empty()) views_->erase(player_);
}

std::optional<Tick> OwnPrediction::held_since(Id id) const {
  const auto found = predicted_.find(id);
  return found != predicted_.end() ? std::optional(found->second.since) : std::nullopt;
}

// Anyone's command may have posted a message with no sender, and another's message may hold more than its effect shows.
bool OwnPrediction::is_sent(const Mail& mail) const {
  return is_service(mail.sender) && player_of(mail.sender) == player_ && !world_.game().body(*mail.body).kind &&
         all_ids(mail.body->type(), mail.body->data(), [this](Id id) { return has_been_told(id); });
}

const GroundWindow* OwnPrediction::ground_in(const RegionKey& key) const {
  const auto found = surroundings_.find(key);
  return found != surroundings_.end() && found->second.ground ? &*found->second.ground : nullptr;
}

bool OwnPrediction::lacks_own_near(const RegionKey& key) const { return surroundings_.at(key).lacks_own; }

bool OwnPrediction::has_been_told(Id id) const {
  return id == Id::none || (is_service(id) && player_of(id) == player_) || predicted_.contains(id) ||
         stream_.handle_of(id) != protocol::no_handle;
}

// A rule may have kept the id of something that its owner has never seen.
bool OwnPrediction::may_be_shown(const EntityCopy& entity, const EntityCopy* held) const {
  const Type& type = *world_.game().kinds[entity.kind()].type;
  const auto is_shown = [&](Id id) {
    return has_been_told(id) || vision_.slot_of(id) != Vision::no_slot ||
           (held != nullptr && !all_ids(type, state_of(held->head()), [&](Id other) { return other != id; }));
  };
  return all_ids(type, state_of(entity.head()), is_shown) &&
         std::ranges::all_of(entity.near_messages, [&](const NearMessage& message) {
           return all_ids(message.body.type(), message.body.data(), is_shown);
         });
}

Tick OwnPrediction::lately() const {
  return std::max(world_.tick(), ticks_a_stranger_disturbs + 1) - ticks_a_stranger_disturbs;
}

Disturbance& OwnPrediction::disturbance() {
  return disturbance_ ? *disturbance_ : disturbance_.emplace(vision_, player_, lately());
}

bool OwnPrediction::write_messages(BitWriter& out, const TickNews& news) {
  bool any = false;
  std::vector<size_t> recipients;
  for (const FarMessage* message :
       predicted_.empty() ? std::span<const FarMessage* const>() : news.from_services_of(player_)) {
    recipients.clear();
    for (const Id to : message->to) {
      if (const auto index = codec_.index_of(to); index && predicted_.at(to).slot != Vision::no_slot)
        recipients.push_back(*index);
    }
    if (recipients.empty() || !is_sent({message->sender, &message->body})) continue;
    std::ranges::sort(recipients);
    const SeenEntity& first = vision_.entities()[predicted_.at(codec_.held()[recipients.front()]).slot];
    codec_.write_message(out, world_.tick(), *message, recipients, first.at - first.step_on(world_.tick()));
    any = true;
  }
  protocol::OwnEntityCodec::end_messages(out);
  return any;
}

void OwnPrediction::follow_vision(std::span<const Vision::Slot> changes) {
  for (const Id id : std::exchange(dead_, {})) drop(id);
  modes_.resize(vision_.entities().size());
  for (const Vision::Slot slot : changes) {
    const SeenEntity& entity = vision_.entities()[slot];
    Mode& mode = modes_[slot];
    const bool is_own = entity.owner == player_ && entity.is_in_sight();
    own_changed_ |= is_own || mode != Mode::foreign;
    if (is_own == (mode != Mode::foreign)) continue;
    if (is_own) {
      mode = Mode::streamed;
      streamed_[entity.id] = {.slot = slot};
      newcomers_.push_back(entity.id);
      continue;
    }
    if (mode == Mode::predicted && entity.has_died()) {
      predicted_.at(entity.id).slot = Vision::no_slot;
      dead_.push_back(entity.id);
    } else if (mode == Mode::predicted) {
      drop(entity.id);
    }
    streamed_.erase(entity.id);
    mode = Mode::foreign;
  }
}

void OwnPrediction::drop(Id id) {
  Own own = predicted_.extract(id).mapped();
  dropped_.push_back(id);
  own_changed_ = true;
  if (own.slot == Vision::no_slot) return;
  const Tick now = world_.tick();
  // Those that failed together come back together, or each would be pushed by the others.
  const Tick wait = ticks_after_a_failure << std::min(own.failures, most_doublings);
  own.since = own.corrections > most_corrections_a_period ? (now / wait + 2) * wait : now + calm_ticks_before_adding;
  own.failures =
      static_cast<uint8_t>(std::min(own.failures + (own.corrections > most_corrections_a_period ? 1 : 0), UINT8_MAX));
  own.corrections = 0;
  streamed_[id] = own;
  modes_[own.slot] = Mode::streamed;
  stream_.release(own.slot);
  to_wake_.push_back(region_of(vision_.entities()[own.slot].at));
}

bool OwnPrediction::needs_too_many_corrections(Own& own) const {
  if (world_.tick() >= own.counted_from + ticks_a_period) {
    own.counted_from = world_.tick();
    own.corrections = 0;
  }
  return ++own.corrections > most_corrections_a_period;
}

size_t OwnPrediction::write_corrections(BitWriter& out) {
  std::ranges::sort(misses_, {}, [](const Misprediction& miss) { return miss.truth.head().id; });
  size_t count = 0;
  for (Misprediction& miss : std::exchange(misses_, {})) {
    const Head& truth = miss.truth.head();
    const auto own = predicted_.find(truth.id);
    if (own == predicted_.end()) continue;
    const bool is_shown = may_be_shown(miss.truth, &miss.guess);
    if (truth.gone && !is_shown) {
      // The stream does not show the death of an entity that it has not carried.
      miss.truth = miss.guess;
      miss.truth.head().gone = true;
    } else if (!truth.gone && (miss.relocated || !is_shown || disturbance().covers(truth.at) ||
                               needs_too_many_corrections(own->second))) {
      drop(truth.id);
      continue;
    }
    codec_.write_correction(out, world_.tick(), miss.guess, miss.truth);
    ++count;
  }
  return count;
}

// The stream can name only what it carries.
void OwnPrediction::drop_targets(std::span<const Vision::Slot> changes) {
  for (const Vision::Slot slot : predicted_.empty() ? std::span<const Vision::Slot>() : changes) {
    const SeenEntity& entity = vision_.entities()[slot];
    if (modes_[slot] == Mode::predicted || !entity.is_in_sight() || entity.sample->target == Id::none) continue;
    const auto target = predicted_.find(entity.sample->target);
    if (target != predicted_.end() && target->second.slot != Vision::no_slot) drop(entity.sample->target);
  }
}

// In ascending order, which keeps a squad together.
std::vector<Id> OwnPrediction::candidates() {
  const Tick now = world_.tick();
  std::vector<Id> ids = std::exchange(newcomers_, {});
  std::ranges::sort(ids);
  if ((now + player_) % ticks_between_additions == 0) {
    ids.clear();
    for (const auto& entry : streamed_) ids.push_back(entry.first);
  }
  if (ids.empty()) return ids;
  std::vector<Point> waiting;
  std::vector<Point> ready;
  for (const auto& [id, own] : streamed_) {
    const SeenEntity& entity = vision_.entities()[own.slot];
    if (entity.acted_at >= lately()) (own.since > now ? waiting : ready).push_back(entity.at);
  }
  for (const Id id : ids) {
    Own& own = streamed_.at(id);
    if (disturbance().covers(vision_.entities()[own.slot].at))
      own.since = std::max(own.since, now + calm_ticks_before_adding);
  }
  disturbance().spread(waiting, ready);
  std::erase_if(ids, [&](Id id) {
    const Own& own = streamed_.at(id);
    const Point at = vision_.entities()[own.slot].at;
    // On an inner map a rule may ask for the atlas, which no client has.
    return own.since > now || disturbance().covers(at) || tile_of(at.y) >= world_.terrain().first_inner_row();
  });
  if (ids.empty()) return ids;
  std::vector<Id> targets;
  for (const SeenEntity& entity : vision_.entities()) {
    if (!entity.is_in_sight() || entity.sample->target == Id::none || predicted_.contains(entity.id)) continue;
    if (!std::ranges::binary_search(ids, entity.id)) targets.push_back(entity.sample->target);
  }
  std::ranges::sort(targets);
  std::erase_if(ids, [&](Id id) { return std::ranges::binary_search(targets, id); });
  return ids;
}

size_t OwnPrediction::write_additions(BitWriter& out, size_t most_bits) {
  const size_t end = out.size_bits() + most_bits;
  size_t count = 0;
  for (const Id id : candidates()) {
    if (out.size_bits() >= end || predicted_.size() + dropped_.size() >= protocol::most_predicted) break;
    const RegionState& region = *world_.regions().directory().find(id);
    const RegionState::Slot slot = region.slot_of(id).value_or(RegionState::Slot());
    const Table& table = region.tables[slot.kind];
    EntityCopy entity(slot.kind, table.rows.stride(), region.row(slot), table.near_messages_of(id));
    std::erase_if(entity.near_messages, [&](const NearMessage& message) { return message.to != id; });
    if (!may_be_shown(entity, nullptr)) continue;
    codec_.write_addition(out, world_.tick(), entity);
    Own& own = predicted_[id] = streamed_.extract(id).mapped();
    own.since = world_.tick();
    modes_[own.slot] = Mode::predicted;
    stream_.withhold(own.slot);
    to_wake_.push_back(region.key);
    own_changed_ = true;
    ++count;
  }
  return count;
}

bool OwnPrediction::write(BitWriter& out, std::span<const Vision::Slot> changes, const TickNews& news,
                          const Terms& terms, ReplicationStats& stats) {
  disturbance_.reset();
  bool any = write_messages(out, news);
  follow_vision(changes);
  stats.corrections = write_corrections(out);
  drop_targets(changes);
  std::ranges::sort(dropped_);
  codec_.write_drops(out, dropped_);
  any |= write_additions(out, terms.for_additions) != 0;
  stats.predictions_dropped = std::exchange(dropped_, {}).size();
  codec_.end_packet();
  const bool with_checksum = terms.with_checksum && !predicted_.empty();
  protocol::OwnEntityCodec::write_checksum(out, with_checksum ? std::optional(codec_.checksum(world_)) : std::nullopt);
  return any || with_checksum || stats.corrections != 0 || stats.predictions_dropped != 0;
}

void OwnPrediction::update_surroundings(std::span<const ChunkKey> chunks_sent) {
  if (predicted_.empty()) surroundings_.clear();
  if ((!std::exchange(own_changed_, false) && chunks_sent.empty()) || predicted_.empty()) return;
  std::vector<RegionKey> with_streamed;
  for (const auto& entry : streamed_) {
    const RegionKey key = region_of(vision_.entities()[entry.second.slot].at);
    if (std::ranges::find(with_streamed, key) == with_streamed.end()) with_streamed.push_back(key);
  }
  std::map<RegionKey, Surroundings> old = std::exchange(surroundings_, {});
  for (const RegionState* region : world_.regions().held_by(player_)) {
    const RegionKey& key = region->key;
    if (key.is_hold()) continue;
    auto kept = old.extract(key);
    Surroundings& around = kept ? surroundings_.insert(std::move(kept)).position->second : surroundings_[key];
    const auto is_near = [&](const RegionKey& other) { return key.side_of(other) != regions_around; };
    around.lacks_own = std::ranges::any_of(with_streamed, is_near);
    if (!around.ground ||
        std::ranges::any_of(chunks_sent, [&](ChunkKey chunk) { return is_near({.y = chunk.y, .x = chunk.x}); }))
      around.ground.emplace([this](ChunkKey chunk) -> const Chunk& { return ground_.chunk(chunk); }, key.chunk());
  }
}

void OwnPrediction::end_tick() {
  register_view(!predicted_.empty());
  sort_unique(to_wake_);
  for (const RegionKey& key : std::exchange(to_wake_, {})) world_.wake_around(key);
}

}  // namespace myriad
