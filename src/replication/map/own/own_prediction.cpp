#include "replication/map/own/own_prediction.h"

#include <algorithm>
#include <utility>

#include "schema/inspect.h"
#include "sim/storage/prefetch.h"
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

void OwnPrediction::prefetch() const {
  prefetch_if_small(modes_);
  prefetch_if_small(streamed_);
  prefetch_if_small(surroundings_);
}

void OwnPrediction::register_view(bool wanted) {
  if (std::exchange(is_registered_, wanted) == wanted) return;
  std::vector<PredictedView*>& views = (*views_)[player_];
  if (wanted) return views.push_back(this);
  std::erase(views, static_cast<PredictedView*>(this));
  if (views.empty()) views_->erase(player_);
}

std::optional<Tick> OwnPrediction::held_since(Id id) const {
  const Tick since = held_.find(id);
  return since != UINT64_MAX ? std::optional(since) : std::nullopt;
}

Vision::Slot OwnPrediction::predicted_slot(Id id) const {
  const Vision::Slot slot = vision_.slot_of(id);
  return slot < modes_.size() && modes_[slot] == Mode::predicted ? slot : Vision::no_slot;
}

void OwnPrediction::list_as_streamed(Vision::Slot slot) {
  modes_[slot] = Mode::streamed;
  own_[slot].place = static_cast<uint32_t>(streamed_.size());
  streamed_.push_back(slot);
}

void OwnPrediction::unlist(Vision::Slot slot) {
  own_[streamed_.back()].place = own_[slot].place;
  streamed_[own_[slot].place] = streamed_.back();
  streamed_.pop_back();
}

// Anyone's command may have posted a message with no sender, and another's message may hold more than its effect shows.
bool OwnPrediction::is_sent(const Mail& mail) const {
  return is_service(mail.sender) && player_of(mail.sender) == player_ && !world_.game().body(*mail.body).kind &&
         all_ids(mail.body->type(), mail.body->data(), [this](Id id) { return has_been_told(id); });
}

const OwnPrediction::Surroundings* OwnPrediction::surroundings_of(const RegionKey& key) const {
  const auto found = std::ranges::lower_bound(surroundings_, key, {}, &Surroundings::key);
  return found != surroundings_.end() && found->key == key ? &*found : nullptr;
}

const GroundWindow* OwnPrediction::ground_in(const RegionKey& key) const {
  // The tick is about to ask after its entities here.
  prefetch_if_small(held_.entries());
  const Surroundings* around = surroundings_of(key);
  return around != nullptr ? around->ground.get() : nullptr;
}

bool OwnPrediction::lacks_own_near(const RegionKey& key) const { return surroundings_of(key)->lacks_own; }

bool OwnPrediction::has_been_told(Id id) const {
  return id == Id::none || (is_service(id) && player_of(id) == player_) || held_since(id) ||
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
       held_count_ == 0 ? std::span<const FarMessage* const>() : news.from_services_of(player_)) {
    recipients.clear();
    for (const Id to : message->to) {
      if (const auto index = codec_.index_of(to); index && !std::ranges::binary_search(dead_, to))
        recipients.push_back(*index);
    }
    if (recipients.empty() || !is_sent({message->sender, &message->body})) continue;
    std::ranges::sort(recipients);
    const SeenEntity& first = vision_.seen_lately(codec_.held()[recipients.front()]);
    codec_.write_message(out, world_.tick(), *message, recipients, first.at - first.step_on(world_.tick()));
    any = true;
  }
  protocol::OwnEntityCodec::end_messages(out);
  return any;
}

void OwnPrediction::follow_vision(std::span<const Vision::Slot> changes) {
  for (const Id id : std::exchange(dead_, {})) stop_holding(id);
  modes_.resize(vision_.entities().size());
  own_.resize(modes_.size());
  for (const Vision::Slot slot : changes) {
    const SeenEntity& entity = vision_.entities()[slot];
    Mode& mode = modes_[slot];
    const bool is_own = entity.owner == player_ && entity.is_in_sight();
    own_changed_ |= is_own || mode != Mode::foreign;
    if (is_own == (mode != Mode::foreign)) continue;
    if (is_own) {
      own_[slot] = {};
      list_as_streamed(slot);
      newcomers_.push_back(slot);
      continue;
    }
    if (mode == Mode::predicted && entity.has_died()) {
      dead_.push_back(entity.id);
    } else {
      if (mode == Mode::predicted) drop(slot);
      unlist(slot);
    }
    mode = Mode::foreign;
  }
  std::ranges::sort(dead_);
}

void OwnPrediction::stop_holding(Id id) {
  held_.erase(id);
  --held_count_;
  dropped_.push_back(id);
  own_changed_ = true;
}

void OwnPrediction::drop(Vision::Slot slot) {
  stop_holding(vision_.entities()[slot].id);
  Own& own = own_[slot];
  const Tick now = world_.tick();
  // Those that failed together come back together, or each would be pushed by the others.
  const Tick wait = ticks_after_a_failure << std::min(own.failures, most_doublings);
  own.since = own.corrections > most_corrections_a_period ? (now / wait + 2) * wait : now + calm_ticks_before_adding;
  own.failures =
      static_cast<uint8_t>(std::min(own.failures + (own.corrections > most_corrections_a_period ? 1 : 0), UINT8_MAX));
  own.corrections = 0;
  list_as_streamed(slot);
  stream_.release(slot);
  to_wake_.push_back(region_of(vision_.entities()[slot].at));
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
    if (!held_since(truth.id)) continue;
    const Vision::Slot slot = predicted_slot(truth.id);
    const bool is_shown = may_be_shown(miss.truth, &miss.guess);
    if (truth.gone && !is_shown) {
      // The stream does not show the death of an entity that it has not carried.
      miss.truth = miss.guess;
      miss.truth.head().gone = true;
    } else if (!truth.gone && (miss.relocated || !is_shown || disturbance().covers(truth.at) ||
                               needs_too_many_corrections(own_[slot]))) {
      drop(slot);
      continue;
    }
    codec_.write_correction(out, world_.tick(), miss.guess, miss.truth);
    ++count;
  }
  return count;
}

// The stream can name only what it carries.
void OwnPrediction::drop_targets(std::span<const Vision::Slot> changes) {
  for (const Vision::Slot slot : held_count_ == 0 ? std::span<const Vision::Slot>() : changes) {
    const SeenEntity& entity = vision_.entities()[slot];
    if (modes_[slot] == Mode::predicted || !entity.is_in_sight() || entity.sample->target == Id::none) continue;
    if (const Vision::Slot target = predicted_slot(entity.sample->target); target != Vision::no_slot) drop(target);
  }
}

// In order of id, which keeps a squad together.
std::vector<Vision::Slot> OwnPrediction::candidates() {
  const Tick now = world_.tick();
  const std::span<const SeenEntity> entities = vision_.entities();
  std::vector<Vision::Slot> slots = std::exchange(newcomers_, {});
  if ((now + player_) % ticks_between_additions == 0) slots = streamed_;
  if (slots.empty()) return slots;
  std::vector<Point> waiting;
  std::vector<Point> ready;
  for (const Vision::Slot slot : streamed_) {
    if (entities[slot].acted_at >= lately()) (own_[slot].since > now ? waiting : ready).push_back(entities[slot].at);
  }
  for (const Vision::Slot slot : slots) {
    if (disturbance().covers(entities[slot].at))
      own_[slot].since = std::max(own_[slot].since, now + calm_ticks_before_adding);
  }
  std::erase_if(slots, [&](Vision::Slot slot) { return own_[slot].since > now; });
  if (slots.empty()) return slots;
  disturbance().spread(waiting, ready);
  std::erase_if(slots, [&](Vision::Slot slot) {
    // On an inner map a rule may ask for the atlas, which no client has.
    return disturbance().covers(entities[slot].at) ||
           tile_of(entities[slot].at.y) >= world_.terrain().first_inner_row();
  });
  if (slots.empty()) return slots;
  const auto id_in = [&](Vision::Slot slot) { return entities[slot].id; };
  std::ranges::sort(slots, {}, id_in);
  std::vector<Id> targets;
  for (Vision::Slot slot = 0; slot < entities.size(); ++slot) {
    const SeenEntity& entity = entities[slot];
    if (!entity.is_in_sight() || entity.sample->target == Id::none || modes_[slot] == Mode::predicted) continue;
    if (!std::ranges::binary_search(slots, entity.id, {}, id_in)) targets.push_back(entity.sample->target);
  }
  std::ranges::sort(targets);
  std::erase_if(slots, [&](Vision::Slot slot) { return std::ranges::binary_search(targets, id_in(slot)); });
  return slots;
}

size_t OwnPrediction::write_additions(BitWriter& out, size_t most_bits) {
  const size_t end = out.size_bits() + most_bits;
  size_t count = 0;
  for (const Vision::Slot slot : candidates()) {
    if (out.size_bits() >= end || held_count_ + dropped_.size() >= protocol::most_predicted) break;
    const Id id = vision_.entities()[slot].id;
    const RegionState& region = *world_.regions().directory().find(id);
    const RegionState::Slot row = region.slot_of(id).value_or(RegionState::Slot());
    const Table& table = region.tables[row.kind];
    EntityCopy entity(row.kind, table.rows.stride(), region.row(row), table.near_messages_of(id));
    std::erase_if(entity.near_messages, [&](const NearMessage& message) { return message.to != id; });
    if (!may_be_shown(entity, nullptr)) continue;
    codec_.write_addition(out, world_.tick(), entity);
    unlist(slot);
    modes_[slot] = Mode::predicted;
    held_.set(id, world_.tick());
    ++held_count_;
    stream_.withhold(slot);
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
  const bool with_checksum = terms.with_checksum && held_count_ != 0;
  protocol::OwnEntityCodec::write_checksum(out, with_checksum ? std::optional(codec_.checksum(world_)) : std::nullopt);
  return any || with_checksum || stats.corrections != 0 || stats.predictions_dropped != 0;
}

void OwnPrediction::update_surroundings(std::span<const ChunkKey> chunks_sent) {
  if (held_count_ == 0) return surroundings_.clear();
  if (!std::exchange(own_changed_, false) && chunks_sent.empty()) return;
  auto around = surroundings_.begin();
  for (const EyeGroup& group : vision_.eyes().groups()) {
    if (!group.has_own) continue;
    const auto is_not_before = [&](const Surroundings& other) { return other.key >= group.key; };
    around = surroundings_.erase(around, std::find_if(around, surroundings_.end(), is_not_before));
    if (around == surroundings_.end() || around->key != group.key) around = surroundings_.insert(around, {group.key});
    const auto is_near = [&](ChunkKey chunk) {
      return group.key.side_of({.y = chunk.y, .x = chunk.x}) != regions_around;
    };
    if (!around->ground || std::ranges::any_of(chunks_sent, is_near)) {
      around->ground = std::make_unique<GroundWindow>(
          [this](ChunkKey chunk) -> const Chunk& { return ground_.chunk(chunk); }, group.key.chunk());
    }
    around++->lacks_own = false;
  }
  surroundings_.erase(around, surroundings_.end());
  std::vector<RegionKey> with_streamed;
  for (const Vision::Slot slot : streamed_) {
    const RegionKey key = region_of(vision_.entities()[slot].at);
    if (std::ranges::find(with_streamed, key) != with_streamed.end()) continue;
    with_streamed.push_back(key);
    for (Surroundings& other : surroundings_) other.lacks_own |= key.side_of(other.key) != regions_around;
  }
}

void OwnPrediction::end_tick() {
  register_view(held_count_ != 0);
  sort_unique(to_wake_);
  for (const RegionKey& key : std::exchange(to_wake_, {})) world_.wake_around(key);
}

}  // namespace myriad
