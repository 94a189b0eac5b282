// What a job brings in: an offer to a helper, its work for another thread, and a helper's answer.
#include "client/jobs/job_runner.h"
#include "protocol/jobs/frames.h"
#include "protocol/session/frames.h"
#include "server/herds.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/game/world_creation.h"
#include "targets.h"

namespace myriad::testing {
namespace {

const Simulation& pasture() {
  static const std::unique_ptr<Simulation> world = [] {
    std::unique_ptr<Simulation> made = std::move(*create_world(herds::game(), {.units = 1}));
    made->advance({{{.body = Value::of(GroundEdit{{50, 50, 20, 12}, true})}}});
    for (int tick = 0; tick < 30; ++tick) made->advance(scripted_inputs(Survey(*made)));
    return made;
  }();
  return *world;
}

Task roaming_task() {
  const Survey survey(pasture());
  Task task = {7, herds::roam, Value::of(herds::Drive{1, 31, herds::roam, herds::beast_of(1, 0)}),
               JobScene(pasture(), pasture().tick())};
  for (const RegionKey& key : regions_in_sight(survey, 1)) task.scene.copy_region(survey, key);
  return task;
}

// For a helper that predicts none of the regions, and for one that predicts them all.
std::vector<std::string> offer_seeds() {
  const Task task = roaming_task();
  protocol::OfferWriter writer(task);
  return {writer.frame(task, {}), writer.frame(task, regions_in_sight(Survey(pasture()), 1))};
}

bool take_offer(const std::string& frame) {
  BitReader in(frame);
  if (protocol::read_frame_kind(in) != protocol::Frame::job) return false;
  const protocol::JobOffer offer = protocol::read_offer(in, pasture());
  return in.ok() && offer.task && !JobRunner().answer(*offer.task).empty();
}

bool take_work(const std::string& work) {
  const Result<Task> task = protocol::read_work(std::array{&herds::game()}, work);
  return task && !JobRunner().answer(*task).empty();
}

const JobKind& roaming() { return herds::game().jobs->table[herds::roam]; }

std::vector<std::string> answer_seeds() {
  const Value drive = roaming_task().brief;
  return {protocol::write_answer(roaming(), std::array{drive, drive})};
}

bool take_answer(const std::string& answer) {
  const Result<std::vector<Value>> commands = protocol::read_answer(roaming(), answer);
  if (!commands) return false;
  for (const Value& command : *commands) (void)check_command(Survey(pasture()), 1, command);
  return true;
}

}  // namespace

std::vector<FuzzTarget> job_fuzz_targets() {
  return {{"job_offer", 1500, offer_seeds, take_offer},
          {"job_work", 1500, [] { return std::vector{protocol::write_work(roaming_task())}; }, take_work},
          {"job_answer", 2000, answer_seeds, take_answer}};
}

}  // namespace myriad::testing
