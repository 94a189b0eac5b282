#include "protocol/stream/own_entities.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "protocol/map/short_ids.h"
#include "protocol/stream/packet.h"

namespace myriad::protocol {
namespace {

// A large army that stands still must not cost the server a hash of each entity every few seconds.
constexpr size_t most_in_a_checksum = 64;
constexpr int index_order = 6;

// A hash of which fields differ.
uint64_t pattern_of(const Type& type, const void* a, const void* b) {
  if (type.form != Form::record) return same_value(type, a, b) ? 0 : 1;
  uint64_t hash = 0;
  for (const Field& field : type.fields) hash = hash_step(hash, pattern_of(field.type, field.in(a), field.in(b)));
  return hash;
}

}  // namespace

OwnEntityCodec::OwnEntityCodec(const Game& game, Player player, const EntityTable& table,
                               std::function<Handle(Id)> handle_of)
    : game_(game), player_(player), table_(table), handle_of_(std::move(handle_of)) {
  for (size_t kind = 0; kind < game.kinds.size(); ++kind) last_added_.push_back(blank_entity(game, kind));
}

std::optional<size_t> OwnEntityCodec::index_of(Id id) const {
  const auto found = std::ranges::lower_bound(held_, id);
  if (found == held_.end() || *found != id) return std::nullopt;
  return static_cast<size_t>(found - held_.begin());
}

bool OwnEntityCodec::write(BitWriter& out, Id id) const {
  const std::optional<size_t> index = index_of(id);
  const Handle handle = index ? no_handle : handle_of_(id);
  if (!index && handle == no_handle) return false;
  out.flag(index.has_value());
  out.number(index.value_or(handle), index_order);
  return true;
}

Id OwnEntityCodec::read(BitReader& in) const {
  const bool is_held = in.flag();
  const uint64_t number = in.number(index_order);
  if (number >= (is_held ? held_.size() : table_.end())) return Id::none;
  return is_held ? held_[static_cast<size_t>(number)] : table_[static_cast<Handle>(number)].id;
}

// From the one before in its list. A squad's ids are consecutive, so most gaps are the same as the last.
void OwnEntityCodec::write_index(BitWriter& out, BitContext context, size_t index) {
  out.about(subtopic(context, last_index_ ? 1 + std::min<size_t>(last_gap_, 2) : 0));
  last_gap_ = index - last_index_.value_or(0);
  out.number(last_gap_);
  last_index_ = index;
}

Id OwnEntityCodec::read_index(BitReader& in, BitContext context) {
  in.about(subtopic(context, last_index_ ? 1 + std::min<size_t>(last_gap_, 2) : 0));
  last_gap_ = static_cast<size_t>(in.number_up_to(held_.size()));
  last_index_ = last_index_.value_or(0) + last_gap_;
  if (*last_index_ >= held_.size()) in.fail("a packet names an entity that is not predicted");
  return in.ok() ? held_[*last_index_] : Id::none;
}

void OwnEntityCodec::write_message(BitWriter& out, Tick tick, const FarMessage& message,
                                   std::span<const size_t> recipients, Point near) {
  out.flag_about(about(Topic::next_message), true);
  for (size_t nth = 0; nth < recipients.size(); ++nth) {
    write_index(out, about(Topic::recipient), recipients[nth]);
    out.flag_about(about(Topic::next_recipient, std::min<size_t>(nth, 2)), nth + 1 < recipients.size());
  }
  last_index_.reset();
  out.about(about(Topic::sender));
  out.number(service_of(message.sender));
  out.about(about(Topic::body));
  StateWriter(out, game_, tick, coding_near(near)).body(message.body);
}

void OwnEntityCodec::end_messages(BitWriter& out) { out.flag_about(about(Topic::next_message), false); }

std::vector<FarMessage> OwnEntityCodec::read_messages(BitReader& in, const Simulation& replica) {
  std::vector<FarMessage> messages;
  while (in.flag_about(about(Topic::next_message))) {
    FarMessage& message = messages.emplace_back();
    do {
      message.to.push_back(read_index(in, about(Topic::recipient)));
      if (message.to.size() > most_recipients) in.fail("a message has too many recipients");
    } while (in.flag_about(about(Topic::next_recipient, std::min<size_t>(message.to.size() - 1, 2))));
    last_index_.reset();
    in.about(about(Topic::sender));
    message.sender = service_id(static_cast<size_t>(in.number_up_to(most_services - 1)), player_);
    const Head* first = Survey(replica).find(message.to.front()).head;
    in.about(about(Topic::body));
    message.body =
        StateReader(in, game_, replica.tick() + 1, coding_near(first != nullptr ? first->at : Point{})).body();
  }
  if (!in.ok()) messages.clear();
  return messages;
}

// The least used gives way to a new one.
size_t OwnEntityCodec::number_for(uint64_t pattern) {
  auto number = static_cast<size_t>(std::ranges::find(patterns_, pattern, &Pattern::hash) - patterns_.begin());
  if (number == patterns_.size()) {
    for (Pattern& other : patterns_) other.uses -= other.uses / 8;
    number = static_cast<size_t>(std::ranges::min_element(patterns_, {}, &Pattern::uses) - patterns_.begin());
    patterns_[number] = {.hash = pattern};
  }
  ++patterns_[number].uses;
  return number;
}

void OwnEntityCodec::write_correction(BitWriter& out, Tick tick, const EntityCopy& guess, const EntityCopy& truth) {
  out.flag_about(about(Topic::next_correction, last_index_ ? 1 : 0), true);
  write_index(out, about(Topic::corrected), index_of(truth.head().id).value_or(0));
  const size_t pattern =
      number_for(pattern_of(*game_.kinds[truth.kind()].type, state_of(guess.head()), state_of(truth.head())));
  out.about(about(Topic::pattern));
  out.bits(pattern, pattern_bits);
  out.about(about(Topic::correction, pattern));
  out.bits(truth.kind(), kind_bits(game_));
  StateWriter(out, game_, tick, coding_near({})).entity(truth.kind(), truth.head(), truth.near_messages, guess.head());
}

void OwnEntityCodec::write_drops(BitWriter& out, std::vector<Id> ids) {
  out.flag_about(about(Topic::next_correction, std::exchange(last_index_, {}) ? 1 : 0), false);
  for (const Id id : ids) {
    out.flag_about(about(Topic::next_drop, last_index_ ? 1 : 0), true);
    write_index(out, about(Topic::drop), index_of(id).value_or(0));
  }
  out.flag_about(about(Topic::next_drop, std::exchange(last_index_, {}) ? 1 : 0), false);
  dropped_ = std::move(ids);
}

void OwnEntityCodec::write_addition(BitWriter& out, Tick tick, const EntityCopy& entity) {
  out.flag_about(about(Topic::next_addition), true);
  out.about(about(Topic::addition));
  out.bits(entity.kind(), kind_bits(game_));
  EntityCopy& base = last_added_[entity.kind()];
  Coding coding = coding_near({});
  coding.recent_ids = {raw(base.head().id)};
  StateWriter(out, game_, tick, coding).entity(entity.kind(), entity.head(), entity.near_messages, base.head());
  base = entity;
  added_.push_back(entity.head().id);
}

void OwnEntityCodec::write_checksum(BitWriter& out, std::optional<uint64_t> checksum) {
  out.flag_about(about(Topic::next_addition), false);
  if (out.flag_about(about(Topic::own_checksum), checksum.has_value())) out.bits(checksum.value_or(0), checksum_bits);
}

OwnEntityCodec::Changes OwnEntityCodec::read_changes(BitReader& in, const Simulation& replica) {
  Changes changes;
  const auto reader = [&](const Coding& coding) { return StateReader(in, game_, replica.tick(), coding); };
  while (in.flag_about(about(Topic::next_correction, last_index_ ? 1 : 0))) {
    const Id id = read_index(in, about(Topic::corrected));
    in.about(about(Topic::pattern));
    in.about(about(Topic::correction, in.bits(pattern_bits)));
    const size_t kind = read_kind(in, game_);
    const RegionState* region = replica.regions().directory().find(id);
    const auto slot = region != nullptr ? region->slot_of(id) : std::nullopt;
    const Head& guess = slot && slot->kind == kind ? region->row(*slot) : last_added_[kind].head();
    changes.entities.push_back(reader(coding_near({})).entity(kind, guess));
    changes.entities.back().head().id = id;
    if (changes.entities.size() > held_.size()) in.fail("there are too many corrections");
  }
  for (last_index_.reset(); in.flag_about(about(Topic::next_drop, last_index_ ? 1 : 0));) {
    dropped_.push_back(read_index(in, about(Topic::drop)));
    if (dropped_.size() > held_.size()) in.fail("too many entities are dropped");
  }
  for (last_index_.reset(); in.flag_about(about(Topic::next_addition));) {
    in.about(about(Topic::addition));
    EntityCopy& base = last_added_[read_kind(in, game_)];
    Coding coding = coding_near({});
    coding.recent_ids = {raw(base.head().id)};
    base = changes.entities.emplace_back(reader(coding).entity(base.kind(), base.head()));
    added_.push_back(base.head().id);
    if (held_.size() + added_.size() > most_predicted) in.fail("too many entities are predicted");
  }
  if (in.flag_about(about(Topic::own_checksum))) changes.checksum = in.bits(checksum_bits);
  changes.dropped = dropped_;
  return in.ok() ? std::move(changes) : Changes();
}

void OwnEntityCodec::end_packet() {
  if (!dropped_.empty()) std::erase_if(held_, [&](Id id) { return std::ranges::binary_search(dropped_, id); });
  std::ranges::sort(added_);
  const auto first_added = held_.insert(held_.end(), added_.begin(), added_.end());
  std::inplace_merge(held_.begin(), first_added, held_.end());
  dropped_.clear();
  added_.clear();
}

uint64_t OwnEntityCodec::checksum(const Simulation& world) const {
  const Survey survey(world);
  const size_t stride = held_.size() / most_in_a_checksum + 1;
  uint64_t sum = 0;
  for (auto index = static_cast<size_t>(world.tick() / ticks_between_checksums % stride); index < held_.size();
       index += stride) {
    const Found found = survey.find(held_[index]);
    if (found.head == nullptr) continue;
    sum += hash_of(hash_value(type_of<Head>(), found.head),
                   hash_value(*game_.kinds[found.kind].type, state_of(*found.head)));
  }
  return hash_of(sum, world.tick()) % (uint64_t{1} << checksum_bits);
}

}  // namespace myriad::protocol
