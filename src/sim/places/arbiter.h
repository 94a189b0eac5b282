// Settles, before any rule runs, what no one entity can: who moves between places, which maps open and close, and which
// mail has nobody to go to. It reads only the previous tick, so every partition reaches the same verdicts.
// Its parts are in arbiter.cpp (mail and moves) and arbiter_maps.cpp.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/query/survey.h"

namespace myriad {

struct Verdicts {
  std::vector<Relocation> relocations;   // In order of id.
  std::vector<FarMessage> far_messages;  // They land on this tick.
  std::vector<Notice> notices;
  std::optional<Atlas> atlas;  // If it has changed.
};

class Arbiter {
 public:
  // The world's tick has been begun, and its regions still show the one before.
  Arbiter(const World& world, Survey survey) : world_(world), survey_(std::move(survey)) {}

  Verdicts settle(std::span<const FarMessage> landing);

 private:
  // The dead too, for the tick that they linger.
  struct Whereabouts {
    Found found;
    Id holder = Id::none;
  };

  Whereabouts locate(Id id) const;
  const Head* outermost(Id id) const;
  // Its holder or its map's keeper, once this tick's moves so far are made.
  Id place_of(Id id) const;
  std::vector<Found> contents_of(Id holder) const;
  size_t height_of(Id id) const;

  template <class Event>
  void tell(Id to, Event event) {
    post({to}, Value::of(std::move(event)));
  }
  void post(std::vector<Id> to, Value body);
  void return_to_sender(const FarMessage& far_message);
  void vacate(Id dead);
  void judge(const FarMessage& far_message);
  // Adds it to this tick's moves, unless something bars it.
  std::optional<Barred::Reason> propose(const Passage& passage);
  std::optional<Barred::Reason> objection_to_outcome(const Relocation& move) const;
  void relocate(Found what, Id holder, Point at, const Head* beside);
  void announce(Id what, bool evicted);

  const Atlas& atlas() const { return verdicts_.atlas ? *verdicts_.atlas : world_.atlas(); }
  Atlas& changed_atlas() { return verdicts_.atlas ? *verdicts_.atlas : verdicts_.atlas.emplace(world_.atlas()); }
  bool is_open_ground(Point at) const;
  void open_map(Id keeper, const OpenMap& plan);
  void close_map(Id keeper, bool unless_visited);
  void empty_closed_maps();

  const World& world_;
  Survey survey_;
  Verdicts verdicts_;
  std::map<Id, Relocation> moves_;
  std::multimap<Id, Id> entrants_;  // By holder.
  const Value* cause_ = nullptr;
};

}  // namespace myriad
