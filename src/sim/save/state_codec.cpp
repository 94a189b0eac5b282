#include "sim/save/state_codec.h"

#include <bit>
#include <utility>

#include "myriad/rules.h"

namespace myriad {
namespace {

constexpr int64_t farthest_region = 2 * max_world_tiles / chunk_tiles;
constexpr int64_t farthest_cell = (space_edge >> space_cell_shift) + 2;

// Topics, under that of the run.
enum Part : uint8_t {
  head_part,
  near_messages_part,
  due_part,
  recipient_part,
  birthplace_part,
  count_part,
  first_state_part
};

int bits_for(size_t count) { return static_cast<int>(std::bit_width(count - 1)); }

// The rows of a game that is being migrated from are laid out otherwise, so their bodies cannot be read in place.
bool belongs_in(const Game& game, const EntityCopy& entity, const RegionKey& key) {
  if (key.is_hold()) return entity.head().held() && key == hold_of(key.place);
  if (!game.is_in_space(key)) return key.contains(entity.head().at);
  const Kind& kind = game.kinds[entity.kind()];
  return kind.step == nullptr || (kind.has_body && cell_of(body_of(entity.head()).at) == key);
}

}  // namespace

EntityCopy blank_entity(const Game& game, size_t kind) {
  const Type& type = *game.kinds[kind].type;
  return newborn(game, Id::none, {.body = Value(type, type.copy(type.blank)), .at = {}});
}

void StateWriter::body(const Value& value) {
  const size_t number = game_.body_number(value.type());
  out_.bits(number, bits_for(game_.bodies.size()));
  out_.about(subtopic(out_.context(), number));
  write_record(out_, value, coding_);
}

void StateWriter::far_message(const FarMessage& value) {
  id(value.sender);
  out_.signed_number(static_cast<int64_t>(value.due - tick_));
  body(value.body);
  if (game_.body(value.body).kind) {
    write_point(out_, value.at, coding_.anchor);
    out_.number(value.owner, 4);
  }
  out_.number(value.to.size());
  for (const Id to : value.to) id(to);
}

void StateWriter::entity(size_t kind, const Head& row, std::span<const NearMessage> near_messages, const Head& base) {
  const BitContext context = out_.context();
  out_.about(subtopic(context, head_part));
  write_value(out_, type_of<Head>(), &row, &base, coding_);
  const Point anchor = std::exchange(coding_.anchor, row.at);
  out_.about(subtopic(context, first_state_part + kind));
  write_value(out_, *game_.kinds[kind].type, state_of(row), state_of(base), coding_);
  out_.about(subtopic(context, near_messages_part));
  out_.number(near_messages.size());
  for (const NearMessage& near_message : near_messages) {
    out_.about(subtopic(context, due_part));
    out_.signed_number(static_cast<int64_t>(near_message.due - tick_ - 1));
    body(near_message.body);
    if (game_.body(near_message.body).kind) {
      out_.about(subtopic(context, birthplace_part));
      write_point(out_, near_message.at, row.at);
      out_.number(near_message.owner, 4);
    }
    out_.about(subtopic(context, recipient_part));
    if (!out_.flag(near_message.to == row.id)) id(near_message.to);
  }
  out_.about(context);
  coding_.anchor = anchor;
}

template <class Each>
void StateWriter::run(size_t kind, size_t count, Each each) {
  const BitContext context = out_.context();
  out_.about(subtopic(subtopic(context, count_part), kind));
  out_.number(count);
  out_.about(context);
  if (count == 0) return;
  const EntityCopy blank = blank_entity(game_, kind);
  const Head* base = &blank.head();
  for (size_t index = 0; index < count; ++index) {
    const auto [row, near_messages] = each(index);
    entity(kind, *row, near_messages, *base);
    base = row;
  }
}

void StateWriter::entities(std::span<const EntityCopy* const> entity_copies) {
  for (size_t kind = 0; kind < game_.kinds.size(); ++kind) {
    const auto of_kind = std::ranges::equal_range(entity_copies, kind, {}, &EntityCopy::kind);
    run(kind, of_kind.size(), [&](size_t index) {
      const EntityCopy& entity = *of_kind[static_cast<ptrdiff_t>(index)];
      return std::pair(&entity.head(), std::span(entity.near_messages));
    });
  }
}

void StateWriter::region(const RegionState* value) {
  if (value == nullptr) {
    entities({});
    return;
  }
  for (size_t kind = 0; kind < game_.kinds.size(); ++kind) {
    const Table& table = value->tables[kind];
    run(kind, table.rows.size(), [&](size_t rank) {
      const Head& row = table.rows[static_cast<uint32_t>(rank)];
      return std::pair(&row, table.near_messages_of(row.id));
    });
  }
}

Value StateReader::body() {
  const auto number = static_cast<size_t>(in_.bits(bits_for(game_.bodies.size())));
  if (number >= game_.bodies.size()) in_.fail("a message is of no known type");
  in_.about(subtopic(in_.context(), number));
  return read_record(in_, *game_.bodies[in_.ok() ? number : 0].type, coding_);
}

void StateReader::envelope(PendingMessage& value, BitContext birthplace) {
  value.body = body();
  if (!game_.body(value.body).kind) return;
  in_.about(birthplace);
  value.at = read_point(in_, coding_.anchor);
  value.owner = static_cast<Player>(in_.number_up_to(last_player, 4));
}

FarMessage StateReader::far_message() {
  FarMessage value;
  value.sender = id();
  value.due = tick_ + static_cast<Tick>(in_.signed_number());
  envelope(value, 0);
  value.to.resize(in_.count(most_recipients));
  for (Id& to : value.to) to = id();
  return value;
}

EntityCopy StateReader::entity(size_t kind, const Head& base) {
  EntityCopy entity(kind, game_.kinds[kind].stride, base);
  Head& row = entity.head();
  const BitContext context = in_.context();
  in_.about(subtopic(context, head_part));
  read_value(in_, type_of<Head>(), &row, coding_);
  const Point anchor = std::exchange(coding_.anchor, row.at);
  in_.about(subtopic(context, first_state_part + kind));
  read_value(in_, *game_.kinds[kind].type, state_of(row), coding_);
  in_.about(subtopic(context, near_messages_part));
  entity.near_messages.resize(in_.count(most_messages_per_entity));
  for (NearMessage& near_message : entity.near_messages) {
    near_message.sender = row.id;
    in_.about(subtopic(context, due_part));
    near_message.due = tick_ + 1 + static_cast<Tick>(in_.signed_number());
    envelope(near_message, subtopic(context, birthplace_part));
    in_.about(subtopic(context, recipient_part));
    near_message.to = in_.flag() ? row.id : id();
  }
  in_.about(context);
  coding_.anchor = anchor;
  return entity;
}

std::vector<EntityCopy> StateReader::entities(const RegionKey& key) {
  std::vector<EntityCopy> entities;
  const BitContext context = in_.context();
  for (size_t kind = 0; kind < game_.kinds.size(); ++kind) {
    in_.about(subtopic(subtopic(context, count_part), kind));
    const size_t count = in_.count();
    in_.about(context);
    if (count == 0) continue;
    const EntityCopy blank = blank_entity(game_, kind);
    for (size_t index = 0; index < count && in_.ok(); ++index) {
      entities.push_back(entity(kind, index == 0 ? blank.head() : entities.back().head()));
      if (!belongs_in(game_, entities.back(), key)) in_.fail("an entity is outside its region");
    }
  }
  if (!in_.ok()) entities.clear();
  return entities;
}

Coding coding_in(const Game& game, const RegionKey& key) {
  return {.anchor = game.is_in_space(key) ? Point() : key.centre()};
}

void write_region_key(BitWriter& out, const RegionKey& key, const RegionKey& near) {
  if (out.flag(key.place != near.place || key.level != near.level || key.z != near.z)) {
    out.bits(raw(key.place), 64);
    out.signed_number(key.level);
    out.signed_number(key.z);
  }
  out.signed_number(int64_t{key.x} - near.x, 1);
  out.signed_number(int64_t{key.y} - near.y, 1);
}

RegionKey read_region_key(BitReader& in, const RegionKey& near, bool in_space) {
  const int64_t farthest = in_space ? farthest_cell : farthest_region;
  const auto coordinate = [&](int32_t from, int order) {
    const int64_t value = from + unzigzag(in.number_up_to(static_cast<uint64_t>(4 * farthest), order));
    if (value < -farthest || value > farthest) in.fail("a region is outside any world");
    return in.ok() ? static_cast<int32_t>(value) : 0;
  };
  RegionKey key = near;
  if (in.flag()) {
    key.place = Id{in.bits(64)};
    key.level = coordinate(0, 0);
    key.z = coordinate(0, 0);
  }
  if (key.level != 0 || (key.z != 0 && !in_space)) in.fail("a region is not on the flat world");
  key.x = coordinate(near.x, 1);
  key.y = coordinate(near.y, 1);
  return key;
}

void write_charter(BitWriter& out, const Charter& charter, const TerrainSpec& terrain) {
  out.bits(charter.seed, 64);
  write_record(out, charter.seats);
  Coding coding;
  write_record(out, charter.settings, coding);
  out.number(static_cast<uint64_t>(terrain.width), 8);
  out.number(static_cast<uint64_t>(terrain.height), 8);
  out.flag(terrain.generated);
  out.bits(terrain.seed, 64);
}

Charter read_charter(BitReader& in, const Game& game, TerrainSpec& terrain) {
  Charter charter;
  charter.seed = in.bits(64);
  charter.seats = read_record<Seats>(in);
  Coding coding;
  charter.settings = read_record(in, *game.settings, coding);
  terrain.width = static_cast<int32_t>(in.number_up_to(max_world_tiles, 8));
  terrain.height = static_cast<int32_t>(in.number_up_to(max_world_tiles, 8));
  terrain.generated = in.flag();
  terrain.seed = in.bits(64);
  return charter;
}

}  // namespace myriad
