// A world of pawns, and its twin, which lacks whatever player 1 never sees.
#pragma once

#include <map>
#include <set>

#include "replication/pawns.h"

namespace myriad::testing {

inline constexpr Tick commotion_ticks = 150;

// Pawns, edits and records, each of which has a name by which it can be left out of a world.
inline std::vector<std::pair<Id, Input>> happenings(uint64_t seed, Tick tick) {
  std::vector<std::pair<Id, Input>> named;
  for (Input& input : pawn_commotion(seed, tick)) named.emplace_back(input.to.front(), input);
  Random random(seed, tick, 1);
  const Input pact = pact_of(3 + random.below(97), static_cast<uint8_t>(tick));
  named.emplace_back(pact.to.front(), pact);
  const TileRect tile = {random.between(0, 127), random.between(0, 127), 1, 1};
  const GroundEdit flood = {tile, false, set_of(Ground::grass), static_cast<uint8_t>(Ground::flood)};
  named.emplace_back(derive_id(Id{2}, tick, 0), tick % 2 == 0 ? building(tile) : Input{{.body = Value::of(flood)}});
  return named;
}

// On a map that no seed makes, so that its chunks are sent too.
inline std::unique_ptr<Simulation> twin_world() {
  Terrain terrain({128, 128});
  for (int32_t x = 0; x < 128; x += 20) terrain.repaint({x, x, 15, 9}, set_of(Ground::grass), Ground::forest);
  terrain.adopt_edits();
  return std::make_unique<Simulation>(pawn_game(), Charter{1, {}, Value::of(Nothing{})}, terrain);
}

// With null, all of them.
inline std::vector<Input> twin_inputs(uint64_t seed, Tick tick, const std::set<Id>* only) {
  std::vector<Input> inputs;
  for (const auto& [name, input] : happenings(seed, tick)) {
    if (only == nullptr || only->contains(name)) inputs.push_back(input);
  }
  return inputs;
}

inline std::set<Id> ever_seen(uint64_t seed) {
  const std::unique_ptr<Simulation> world = twin_world();
  std::set<Id> seen = {service_id<Pact>(1)};
  std::map<Id, Point> edits;
  for (Tick tick = 0; tick < commotion_ticks; ++tick) {
    for (const auto& [name, input] : happenings(seed, tick)) {
      if (const auto* edit = input.body.as<GroundEdit>()) edits[name] = tile_centre(edit->x, edit->y);
    }
    world->advance(twin_inputs(seed, tick, nullptr));
    for (const Found found : Survey(*world).seen_by(1))
      seen.insert({found.head->id, service_id<Pact>(found.head->owner)});
    for (const auto& [name, at] : edits) {
      if (Survey(*world).sees(1, at)) seen.insert(name);
    }
  }
  return seen;
}

}  // namespace myriad::testing
