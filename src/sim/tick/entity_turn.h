// The engine's side of `Turn`: it answers an entity's queries, and checks and queues what the entity sends.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "myriad/rules.h"
#include "sim/mail/mail_checks.h"
#include "sim/query/neighbourhood.h"
#include "sim/space/space_neighbourhood.h"
#include "sim/tick/step_output.h"
#include "sim/tick/tick_context.h"

namespace myriad {

// One serves every entity that a `RegionStepper` steps, which points it at each in turn.
class EntityTurn final : public Turn {
 public:
  EntityTurn(const Game& game, const Terrain& terrain, StepOutput& output);
  EntityTurn(const EntityTurn&) = delete;
  EntityTurn& operator=(const EntityTurn&) = delete;
  ~EntityTurn() = default;

  void begin_tick(const TickContext& context);

  std::span<const Contact> contacts() override { return space_.contacts(*self_); }
  const Chart* map() override;
  void die() override;

 private:
  friend class RegionStepper;

  detail::Matches scan_map(size_t kind, int32_t radius, bool strangers_only) override {
    if (only_ != nullptr) [[unlikely]] {
      return scan_held(kind, radius, strangers_only);
    }
    return neighbourhood_.within(kind, *self_, radius, strangers_only);
  }
  detail::Candidate find_on_map(size_t kind, Id id) override {
    return only_ != nullptr && !only_->held_since(id) ? detail::Candidate{} : neighbourhood_.find(kind, *self_, id);
  }
  std::span<const Head* const> scan_space(size_t kind, int32_t radius, bool strangers_only) override {
    return space_.within(kind, *self_, radius, strangers_only);
  }
  const Head* find_in_space(size_t kind, Id id) override { return space_.find(kind, *self_, id); }

  bool post_near(Id to, Value body) override;
  bool post_timer(uint32_t after_ticks, Value body) override {
    return add_near_message(self().id, after_ticks, std::move(body));
  }
  bool post_far(std::vector<Id> to, Value body) override {
    return add_far_message(std::move(to), game_.far_delay, std::move(body));
  }
  bool post_follow_up(Value body) override;
  Id post_spawn(Value state, Point at, Player owner) override;
  Id post_far_spawn(Value state, Point at, Player owner) override;

  detail::Matches scan_held(size_t kind, int32_t radius, bool strangers_only);
  const Relocation* relocation_of(Id id) const;
  Id child_id(size_t ordinal);
  bool may_send(const Value& body);
  bool may_carry(Value& body, MailUse purpose);
  void trace(const PendingMessage& message, std::span<const Id> to);
  const Value* take_cause() { return because_ != nullptr ? std::exchange(because_, nullptr) : hearing_; }
  bool add_near_message(Id to, uint32_t after_ticks, Value body, MailUse purpose = MailUse::message);
  bool add_far_message(std::vector<Id> to, uint32_t after_ticks, Value body, MailUse purpose = MailUse::message);

  const Game& game_;
  uint64_t id_key_ = 0;
  StepOutput& output_;
  int32_t first_inner_row_;
  const Atlas* atlas_ = nullptr;
  std::span<const Relocation> relocations_;
  Tracer* tracer_ = nullptr;
  std::vector<NearMessage> near_messages_;
  std::vector<Value> follow_ups_;
  const Value* hearing_ = nullptr;       // The follow-up that `hear` is handling.
  const PredictedView* only_ = nullptr;  // If set, queries find only what this holds.
  std::vector<uint32_t> held_matches_;
  Neighbourhood neighbourhood_;
  SpaceNeighbourhood space_;
  Sky celestials_;
};

}  // namespace myriad
