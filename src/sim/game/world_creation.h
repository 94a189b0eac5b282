// A new world, as its game lays it out.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "myriad/fixed/random.h"
#include "sim/mail/mail_checks.h"
#include "sim/simulation.h"

namespace myriad {

// A tile's centre that is not blocked, within the radius if it can find one there. Failing all, `near` itself.
Point open_spot(const Terrain& terrain, Random& random, Point near, int32_t radius);

class Genesis {
 public:
  // Call once, before anything is spawned.
  template <class Settings>
  void begin(const Terrain& terrain, Settings settings, Seats seats) {
    world_ = std::make_unique<Simulation>(game_, Charter{seed_, seats, Value::of(std::move(settings))}, terrain);
  }
  const Terrain& terrain() const { return world_->terrain(); }
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(world_->charter().settings.data());
  }
  // One stream for the whole of the layout.
  Random& random() { return random_; }
  // Anywhere on the map that is not blocked.
  Point open_spot();

  // An entity may start asleep; its wake check runs on the first tick.
  template <class State>
  Id spawn(const State& state, Point at, Player owner, bool asleep = false) {
    if (!accepts(type_of<State>(), MailUse::birth)) return Id::none;
    Entity<State> entity = {{derive_id(Id{owner}, 0, births_[owner]++), at, owner, asleep}, state};
    RegionKey home = region_of(at);
    if constexpr (HasBody<State>) home = cell_of(state.body.at);
    regions_[home].emplace_back(detail::number_of<State>, uint32_t{sizeof entity}, entity);
    return entity.id;
  }

  template <HasBody State>
  Id spawn(const State& state, Player owner) {
    return spawn(state, {}, owner);
  }

  // Inside something that has been spawned, which must have room for it.
  template <class State>
  Id stow(const State& state, Id holder, Player owner) {
    if (!accepts(type_of<State>(), MailUse::birth)) return Id::none;
    Entity<State> entity = {{derive_id(Id{owner}, 0, births_[owner]++), held_at, owner}, state};
    regions_[hold_of(holder)].emplace_back(detail::number_of<State>, uint32_t{sizeof entity}, entity);
    return entity.id;
  }

  // It lands on the first tick.
  template <class Message>
  void post(Id to, Message message) {
    if (!accepts(type_of<Message>(), MailUse::message)) return;
    backstage_.far_messages[1].push_back({{Id::none, 1, Value::of(std::move(message)), {}, 0}, {to}});
  }

 private:
  friend Result<std::unique_ptr<Simulation>> create_world(const Game& game, const WorldOptions& options);

  Genesis(const Game& game, uint64_t seed) : game_(game), seed_(seed), random_(seed) {}
  std::optional<Error> create_by_default(const WorldOptions& options);
  void welcome_seats();
  // False if the type was never added, and then the world is not made.
  bool accepts(const Type& type, MailUse purpose);

  const Game& game_;
  uint64_t seed_;
  Random random_;
  std::unique_ptr<Simulation> world_;
  std::optional<Error> fault_;
  Simulation::GlobalState backstage_;
  std::map<Player, uint32_t> births_;
  std::map<RegionKey, std::vector<EntityCopy>> regions_;
};

// An empty scenario means the game's first.
Result<std::unique_ptr<Simulation>> create_world(const Game& game, const WorldOptions& options);

}  // namespace myriad
