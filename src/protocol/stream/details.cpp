#include "protocol/stream/details.h"

#include <algorithm>
#include <utility>

#include "protocol/map/short_ids.h"
#include "protocol/stream/packet.h"

namespace myriad::protocol {
namespace {

// A change of state mostly follows from the new activity.
BitContext state_context(const StreamedEntity& entity, bool is_first) {
  return about(Topic::own_states, is_first ? 0 : 1 + entity.attributes.activity);
}

}  // namespace

const Value& DetailCodec::state_of(Handle handle) const {
  static const Value none;
  const auto found = states_.find(handle);
  return found == states_.end() ? none : found->second;
}

uint32_t DetailCodec::add_name(std::string_view name) {
  names_.emplace_back(name);
  return static_cast<uint32_t>(names_.size() - 1);
}

void DetailCodec::forget_states_of(const EntityNews& news) {
  for (const Handle handle : news.entered) states_.erase(handle);
}

std::vector<Handle> DetailCodec::own_among(const EntityTable& table, const EntityNews& news) const {
  std::vector<Handle> own;
  for (const std::vector<Handle>* handles : {&news.entered, &news.restyled}) {
    std::ranges::copy_if(*handles, std::back_inserter(own), [&](Handle handle) {
      return table.is_shown(handle) && table[handle].attributes.owner == player_;
    });
  }
  return own;
}

const void* DetailCodec::base_for(Handle handle, size_t kind) const {
  const Type& type = *game_.kinds[kind].type;
  const Value& last = state_of(handle);
  return last && &last.type() == &type ? last.data() : newest_[kind] ? newest_[kind].data() : type.blank;
}

void DetailCodec::keep(Handle handle, size_t kind, Value state) {
  if (!state_of(handle)) newest_[kind] = state;
  states_[handle] = std::move(state);
}

bool DetailCodec::write(BitWriter& out, const EntityTable& table, const EntityNews& news,
                        const std::function<Value(Handle, const Value&)>& next_state) {
  bool any = names_written_ < names_.size();
  for (; out.flag_about(about(Topic::names), names_written_ < names_.size()); ++names_written_)
    out.text(names_[names_written_]);
  for (const Handle handle : own_among(table, news)) {
    Value state = next_state(handle, state_of(handle));
    if (!out.flag_about(state_context(table[handle], !state_of(handle)), static_cast<bool>(state))) continue;
    any = true;
    const auto kind =
        static_cast<size_t>(std::ranges::find(game_.kinds, &state.type(), &Kind::type) - game_.kinds.begin());
    out.bits(kind, kind_bits(game_));
    out.about(subtopic(out.context(), kind));
    Coding coding;
    write_value(out, state.type(), state.data(), base_for(handle, kind), coding);
    keep(handle, kind, std::move(state));
  }
  return any;
}

void DetailCodec::read(BitReader& in, const EntityTable& table, const EntityNews& news) {
  while (in.flag_about(about(Topic::names))) {
    names_.push_back(in.text(most_name_bytes));
    if (names_.size() > most_names) in.fail("there are too many names");
  }
  for (const Handle handle : own_among(table, news)) {
    if (!in.flag_about(state_context(table[handle], !state_of(handle)))) continue;
    const size_t kind = read_kind(in, game_);
    const Type& type = *game_.kinds[kind].type;
    std::shared_ptr<void> state = type.copy(base_for(handle, kind));
    in.about(subtopic(in.context(), kind));
    Coding coding;
    read_value(in, type, state.get(), coding);
    keep(handle, kind, {type, std::move(state)});
  }
}

}  // namespace myriad::protocol
