#include "protocol/lobby/commands.h"

#include <algorithm>

#include "schema/binary.h"
#include "sim/query/region_lookup.h"

namespace myriad::protocol {
namespace {

constexpr int most_gap_bits = 15;

bool is_id_list(const Field& field) { return field.type.form == Form::list && field.type.element->form == Form::id; }

std::vector<Id> ranked_ids(const Survey& survey, Player player, size_t kind) {
  std::vector<Id> ids;
  for (const RegionState* region : regions_held_by(survey, player)) {
    const Rows& rows = region->tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      if (rows[rank].owner == player && !rows[rank].gone) ids.push_back(rows[rank].id);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

// Rice coding, with whichever split is shortest. For a dense choice that is none, which amounts to a bit mask.
void write_gaps(BitWriter& out, const std::vector<uint64_t>& gaps) {
  const auto cost = [&](int low_bits) {
    uint64_t bits = 0;
    for (const uint64_t gap : gaps) bits += (gap >> low_bits) + static_cast<uint64_t>(low_bits);
    return bits;
  };
  int low_bits = 0;
  while (low_bits < most_gap_bits && cost(low_bits + 1) < cost(low_bits)) ++low_bits;
  out.number(static_cast<uint64_t>(low_bits));
  for (const uint64_t gap : gaps) {
    for (uint64_t high = gap >> low_bits; high > 0; --high) out.flag(true);
    out.flag(false);
    out.bits(gap, low_bits);
  }
}

void write_id_set(BitWriter& out, const Survey& survey, Player player, const Type& type, const void* list) {
  std::vector<std::vector<Id>> by_kind(survey.world().game().kinds.size());
  bool all_own = true;
  for (const Id id : std::span(static_cast<const Id*>(type.items(list)), type.count(list))) {
    const Found found = survey.find(id);
    if (found.head != nullptr) by_kind[found.kind].push_back(id);
    // Small ids are players and services, which are not found but do exist.
    if (found.head != nullptr ? found.head->owner != player : raw(id) <= UINT32_MAX) all_own = false;
  }
  if (Coding coding; !out.flag(all_own)) return write_value(out, type, list, type.blank, coding);
  for (size_t kind = 0; kind < by_kind.size(); ++kind) {
    if (!out.flag(!by_kind[kind].empty())) continue;
    std::ranges::sort(by_kind[kind]);
    std::vector<uint64_t> gaps;
    uint64_t gap = 0;
    for (const Id id : ranked_ids(survey, player, kind)) {
      if (std::ranges::binary_search(by_kind[kind], id)) {
        gaps.push_back(std::exchange(gap, 0));
      } else {
        ++gap;
      }
    }
    out.number(gaps.size(), 4);
    write_gaps(out, gaps);
  }
}

void read_id_set(BitReader& in, const Survey& survey, Player player, const Type& type, void* list) {
  if (Coding coding; !in.flag()) return read_value(in, type, list, coding);
  std::vector<Id> chosen;
  for (size_t kind = 0; kind < survey.world().game().kinds.size(); ++kind) {
    if (!in.flag()) continue;
    const std::vector<Id> ids = ranked_ids(survey, player, kind);
    size_t count = in.count(type.capacity - chosen.size(), 4);
    const auto low_bits = static_cast<int>(in.number_up_to(most_gap_bits));
    for (uint64_t rank = 0; count > 0; --count, ++rank) {
      while (in.flag()) rank += uint64_t{1} << low_bits;
      rank += in.bits(low_bits);
      if (rank < ids.size()) chosen.push_back(ids[static_cast<size_t>(rank)]);
    }
  }
  std::ranges::copy(chosen, static_cast<Id*>(type.resize(list, chosen.size())));
}

}  // namespace

void write_command(BitWriter& out, const Survey& survey, const PlayerCommand& given) {
  const Type& type = given.command.type();
  out.number(given.player, 2);
  out.number(survey.world().game().command_number(type), 2);
  const std::shared_ptr<void> rest = type.copy(given.command.data());
  for (const Field& field : type.fields) {
    if (is_id_list(field)) assign_value(field.type, field.in(rest.get()), field.in(type.blank));
  }
  Coding coding;
  write_value(out, type, rest.get(), type.blank, coding);
  for (const Field& field : type.fields) {
    if (is_id_list(field)) write_id_set(out, survey, given.player, field.type, field.in(given.command.data()));
  }
}

PlayerCommand read_command(BitReader& in, const Survey& survey) {
  const Game& game = survey.world().game();
  const auto player = static_cast<Player>(in.number_up_to(last_player, 2));
  const uint64_t number = in.number(2);
  if (player == 0 || number >= game.commands.size()) in.fail("an order is nobody's, or of no known type");
  if (!in.ok()) return {};
  const Type& type = *game.commands[static_cast<size_t>(number)].type;
  const std::shared_ptr<void> command = type.copy(type.blank);
  Coding coding;
  read_value(in, type, command.get(), coding);
  for (const Field& field : type.fields) {
    if (is_id_list(field)) read_id_set(in, survey, player, field.type, field.in(command.get()));
  }
  return {player, Value(type, command)};
}

}  // namespace myriad::protocol
