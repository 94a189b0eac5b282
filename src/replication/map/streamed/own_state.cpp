#include "replication/map/streamed/own_state.h"

namespace myriad {
namespace {

// A rule may keep ids and positions of things that its owner cannot see.
void blank_out_places(const Type& type, void* value) {
  if (type.form == Form::id) {
    *static_cast<Id*>(value) = Id::none;
  } else if (type.form == Form::position || type.form == Form::offset) {
    *static_cast<Point*>(value) = {};
  } else if (type.form == Form::record) {
    for (const Field& field : type.fields) blank_out_places(field.type, field.in(value));
  } else if (type.form == Form::list) {
    const size_t count = type.count(value);
    auto* items = static_cast<std::byte*>(type.resize(value, count));
    for (size_t nth = 0; nth < count; ++nth) blank_out_places(*type.element, items + nth * type.element->size);
  }
}

void copy_choices(const Type& type, void* to, const void* from) {
  if (type.form == Form::choice || type.form == Form::boolean) assign_value(type, to, from);
  for (const Field& field : type.fields) copy_choices(field.type, field.in(to), field.in(from));
}

}  // namespace

Value own_state_to_send(const Simulation& world, Id id, const Value& last) {
  const Survey survey(world);
  const Found found = survey.find(id);
  if (found.head == nullptr) return {};
  const Kind& kind = world.game().kinds[found.kind];
  const Type& type = *kind.type;
  const auto explains_activity = [&](const void* state) {
    return kind.look(state, world.charter().settings.data()).activity == survey.look(found).activity;
  };
  if (last && explains_activity(last.data())) return {};
  std::shared_ptr<void> state = type.copy(last ? last.data() : state_of(*found.head));
  if (last) copy_choices(type, state.get(), state_of(*found.head));
  if (last && !explains_activity(state.get())) assign_value(type, state.get(), state_of(*found.head));
  blank_out_places(type, state.get());
  return {type, std::move(state)};
}

}  // namespace myriad
