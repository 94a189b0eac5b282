#include "client/capi/entity_layout.h"

#include <nlohmann/json.hpp>

#include "client/view/entity_view.h"
#include "myriad/game.h"
#include "schema/json.h"

namespace myriad {
namespace {

template <class Record>
struct RecordLayout {
  template <class Member>
  void add(std::string_view name, std::string_view type, const Member& member) {
    const auto offset = reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&sample);
    json["fields"][std::string(name)] = {{"type", type}, {"offset", offset}, {"bytes", sizeof member}};
  }

  Record sample;
  Json json = {{"bytes", sizeof(Record)}, {"fields", Json::object()}};
};

}  // namespace

std::string entity_layout_json() {
  RecordLayout<EntityView> entity;
  protocol::for_each_attribute([&](auto info, const auto& member) { entity.add(info.name, info.type_name, member); },
                               entity.sample);
  entity.add("flags", "flags", entity.sample.flags);
  entity.add("id", "id", entity.sample.id);
  entity.add("target", "id", entity.sample.target);
  entity.add("x", "length", entity.sample.at.x);
  entity.add("y", "length", entity.sample.at.y);

  RecordLayout<BodyMotion> motion;
  motion.add("at", "float64", motion.sample.at);
  motion.add("velocity", "float32", motion.sample.velocity);
  motion.add("facing", "float32", motion.sample.facing);
  motion.add("spin", "float32", motion.sample.spin);
  motion.add("handle", "number", motion.sample.handle);

  const Json flags = {{"in_sight", int{EntityView::in_sight}},
                      {"moved", int{EntityView::moved}},
                      {"striking", int{EntityView::striking}},
                      {"dying", int{EntityView::dying}}};
  return json_text({{"entity", entity.json}, {"motion", motion.json}, {"flags", flags}, {"stepsPerMetre", metres(1)}});
}

}  // namespace myriad
