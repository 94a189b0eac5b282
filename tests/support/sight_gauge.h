// How far what a client shows is from the truth, in pixels at 1080 lines and 60 degrees: the error of a body's centre
// and the turning of its rim, added. A client shows a tick or two ahead, so each picture waits for its tick to come.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "client/replica/space/space_state.h"
#include "sim/query/region_lookup.h"

namespace myriad::testing {

class SightGauge {
 public:
  struct Slice {
    std::vector<double> errors;
    std::vector<double> ages;  // Seconds since each body's last update.
    double updates = 0;
  };

  static constexpr double pixels_a_radian = 935.3;

  static size_t slice_at(int64_t away) {
    static const protocol::Viewports usual;
    size_t slice = 0;
    while (slice + 1 < usual.slices.size() && away > metres(usual.slices[slice].far)) ++slice;
    return slice;
  }

  // After each tick.
  void read(const Simulation& world, const SpaceState& space) {
    if (!space.predictor().predicted()) return;
    Picture& picture = pictures_[space.sky().tick()] = {.eye = space.predictor().predicted()->head().id};
    for (const SpaceState::Body& body : space.bodies()) {
      if (body.present && body.id != Id::none)
        picture.bodies.push_back({body.id, space.pose_of(body), space.tick() - body.track().tick});
    }
    if (const auto due = pictures_.extract(world.tick())) judge(world, due.mapped());
  }

  std::vector<double> all(std::vector<double> Slice::* figure) const {
    std::vector<double> joined;
    for (const Slice& slice : slices) joined.insert(joined.end(), (slice.*figure).begin(), (slice.*figure).end());
    return joined;
  }

  std::array<Slice, protocol::most_slices> slices;
  std::vector<double> first_kind_errors;
  double pictures = 0;

 private:
  struct Shown {
    Id id = Id::none;
    SpaceState::Pose pose;
    Tick age = 0;
  };
  struct Picture {
    Id eye = Id::none;
    std::vector<Shown> bodies;
  };

  void judge(const Simulation& world, const Picture& picture) {
    const Survey survey(world);
    const Head* eye = survey.find(picture.eye).head;
    if (eye == nullptr) return;
    ++pictures;
    for (const Shown& shown : picture.bodies) {
      const Found found = survey.find(shown.id);
      if (found.head == nullptr || found.head == eye) continue;
      const RigidBody& truth = body_of(*found.head);
      const int64_t away = std::max(distance(truth.at, body_of(*eye).at), metres(1));
      const int64_t error = distance(truth.at, shown.pose.at) +
                            multiply_shift(angle_between(truth.facing, shown.pose.facing), truth.radius, unit_shift);
      Slice& slice = slices[slice_at(away)];
      slice.errors.push_back(pixels_a_radian * static_cast<double>(error) / static_cast<double>(away));
      slice.ages.push_back(static_cast<double>(shown.age) / world.game().ticks_per_second);
      slice.updates += shown.age == 0 ? 1 : 0;
      if (found.kind == 0) first_kind_errors.push_back(slice.errors.back());
    }
  }

  std::map<Tick, Picture> pictures_;
};

}  // namespace myriad::testing
