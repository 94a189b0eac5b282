// `march` against DetourCrowd: the same units on the same land, going to the same places.
// Our time includes scripts, planning and fighting. Detour's routes are planned for it before the clock starts.
#include <DetourCrowd.h>
#include <DetourNavMeshQuery.h>

#include <stdexcept>

#include "detour_mesh.h"
#include "frontier/rules/units/unit.h"
#include "hot_state.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr float seconds_per_tick = 1.0F / frontier::ticks_per_second;

class Crowd {
 public:
  Crowd(const Simulation& world, DetourMesh& mesh, unsigned char behaviours) {
    const Survey survey(world);
    const auto& settings = survey.settings<frontier::Settings>();
    if (!crowd_->init(static_cast<int>(survey.census().entities), 0.4F, &mesh.mesh()) ||
        dtStatusFailed(query_->init(&mesh.mesh(), 65535))) {
      throw std::runtime_error("Detour could not start");
    }
    for (Player player = 1; player <= world.charter().seats.scripted; ++player) {
      survey.each_owned<frontier::Unit>(player, [&](const Entity<frontier::Unit>& unit) {
        const frontier::UnitType& type = settings.types[unit.state.type];
        dtCrowdAgentParams params{};
        params.radius = static_cast<float>(type.radius) / steps_per_tile;
        params.height = 2;
        params.maxSpeed = static_cast<float>(type.speed) / steps_per_tile / seconds_per_tick;
        params.maxAcceleration = 8;
        // Its demo looks 12 radii out; a shorter range only makes it quicker.
        params.collisionQueryRange = params.radius * 6;
        params.pathOptimizationRange = params.radius * 30;
        params.separationWeight = 2;
        params.updateFlags = behaviours;
        const int index = crowd_->addAgent(detour_position(unit.at).data(), &params);
        if (unit.state.order != frontier::Order::none)
          send(*crowd_->getEditableAgent(index), unit.state.goal + unit.state.place());
      });
    }
  }

  void advance(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) crowd_->update(seconds_per_tick, nullptr);
  }

  double share_moving() const {
    int moving = 0;
    for (int index = 0; index < crowd_->getAgentCount(); ++index) {
      const float* velocity = crowd_->getAgent(index)->vel;
      moving += velocity[0] * velocity[0] + velocity[2] * velocity[2] > 0.01F ? 1 : 0;
    }
    return static_cast<double>(moving) / crowd_->getAgentCount();
  }

 private:
  void send(dtCrowdAgent& agent, Point goal) {
    const std::array<float, 3> slack = {8, 2, 8};
    std::array<dtPolyRef, 255> path{};
    int length = 0;
    const dtQueryFilter* filter = crowd_->getFilter(0);
    query_->findNearestPoly(detour_position(goal).data(), slack.data(), filter, &agent.targetRef, agent.targetPos);
    query_->findPath(agent.corridor.getFirstPoly(), agent.targetRef, agent.npos, agent.targetPos, filter, path.data(),
                     &length, path.size());
    if (length == 0) return;
    agent.targetRef = path[static_cast<size_t>(length) - 1];
    std::array<float, 3> end{};
    query_->closestPointOnPoly(agent.targetRef, agent.targetPos, end.data(), nullptr);
    agent.corridor.setCorridor(end.data(), path.data(), length);
    agent.targetState = DT_CROWDAGENT_TARGET_VALID;
  }

  std::unique_ptr<dtCrowd, void (*)(dtCrowd*)> crowd_{dtAllocCrowd(), dtFreeCrowd};
  std::unique_ptr<dtNavMeshQuery, void (*)(dtNavMeshQuery*)> query_{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
};

}  // namespace

Report tick(const Options& options) {
  const int64_t units = options.brief ? 1000 : 10'000;
  const int ticks = options.brief ? 2 : 10;
  const std::unique_ptr<Simulation> world = workload("march", units);
  play(*world, options.brief ? 50 : 1000);
  DetourMesh mesh(world->terrain());
  Crowd avoiding(*world, mesh, DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_SEPARATION);
  Crowd separating(*world, mesh, DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_SEPARATION);
  avoiding.advance(ticks);
  separating.advance(ticks);

  const std::vector<double> seconds = interleaved_medians(
      options.brief ? 3 : 9,
      {[&] { play(*world, ticks); }, [&] { avoiding.advance(ticks); }, [&] { separating.advance(ticks); }});
  HotState rows(*world);
  const auto copy_rows = [&] {
    for (int nth = 0; nth < ticks; ++nth) rows.copy();
  };
  const double copy_seconds = interleaved_medians(9, {copy_rows})[0];
  const auto steps = static_cast<double>(units * ticks);
  const Census census = Survey(*world).census();
  return {.peer_name = "DetourCrowd, avoidance and separation",
          .unit = "unit-steps/s",
          .ours = steps / seconds[0],
          .peer = steps / seconds[1],
          .ratio = seconds[1] / seconds[0],
          .figures = {{"peer_separation_only", steps / seconds[2]},
                      {"ratio_separation_only", seconds[2] / seconds[0]},
                      {"ours_ns_per_unit", seconds[0] / steps * 1e9},
                      {"tick_over_copy", seconds[0] / copy_seconds},
                      {"units", static_cast<double>(units)},
                      {"ours_share_moving", static_cast<double>(census.moving) / static_cast<double>(census.entities)},
                      {"peer_share_moving", avoiding.share_moving()}}};
}

}  // namespace myriad::bench
