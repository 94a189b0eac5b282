#include "protocol/jobs/frames.h"

#include <algorithm>

#include "protocol/jobs/messages.h"
#include "protocol/map/packet.h"
#include "protocol/session/frames.h"
#include "sim/save/chunk_codec.h"

namespace myriad::protocol {
namespace {

void write_scene_part(BitWriter& out, const JobScene& scene, const JobScene::Part& part) {
  if (out.flag(part.ground != nullptr)) write_chunk(out, *part.ground);
  out.number(part.records.size());
  for (const auto& [owner, record] : part.records) {
    Coding coding;
    out.number(owner, 4);
    write_record(out, record, coding);
  }
  const std::vector<EntityCopy> entities = scene.entities(part);
  std::vector<const EntityCopy*> listed;
  listed.reserve(entities.size());
  for (const EntityCopy& entity : entities) listed.push_back(&entity);
  StateWriter(out, scene.game(), scene.tick(), public_coding(part.key)).entities(listed);
}

void read_scene_part(BitReader& in, JobScene& scene, const RegionKey& key) {
  const Game& game = scene.game();
  JobScene::Part part = {key};
  if (in.flag()) part.ground = std::make_unique<Chunk>(read_chunk(in));
  for (size_t left = in.count(game.record_service ? SIZE_MAX : 0); left > 0 && in.ok(); --left) {
    Coding coding;
    const auto owner = static_cast<Player>(in.number_up_to(last_player, 4));
    part.records[owner] = read_record(in, *game.services[*game.record_service].type, coding);
  }
  scene.add(std::move(part), StateReader(in, game, scene.tick(), public_coding(key)).entities(key));
}

}  // namespace

OfferWriter::OfferWriter(const Task& task) : parts_(task.scene.parts().size()) {
  Coding coding;
  header_.number(task.id, 32);
  header_.number(task.job);
  header_.number(task.scene.tick(), 16);
  write_record(header_, task.brief, coding);
  header_.bits(task.scene.checksum(), 32);
  header_.number(parts_.size(), 2);
}

void OfferWriter::write(BitWriter& out, const Task& task, std::span<const RegionKey> known) {
  out.append(header_);
  RegionKey previous;
  for (size_t nth = 0; nth < parts_.size(); ++nth) {
    const JobScene::Part& part = task.scene.parts()[nth];
    write_region_key(out, part.key, previous);
    previous = part.key;
    if (out.flag(std::ranges::binary_search(known, part.key))) continue;
    if (parts_[nth].size_bits() == 0) write_scene_part(parts_[nth], task.scene, part);
    out.append(parts_[nth]);
  }
}

std::string OfferWriter::frame(const Task& task, std::span<const RegionKey> known) {
  BitWriter out;
  write_frame_kind(out, Frame::job);
  write(out, task, known);
  return out.take();
}

JobOffer read_offer(BitReader& in, const Simulation& replica) {
  const Jobs* jobs = replica.game().jobs;
  const uint64_t id = in.number(32);
  const uint64_t job = in.number();
  if (jobs == nullptr || job >= jobs->table.size()) in.fail("a job is of no known type");
  if (!in.ok()) return {};
  // Its own tick may be earlier: the packets of a lull are held back.
  Task task = {id, static_cast<size_t>(job), {}, JobScene(replica, in.number(16))};
  Coding coding;
  task.brief = read_record(in, *jobs->table[task.job].duty.brief_type, coding);
  const uint64_t checksum = in.bits(32);
  RegionKey key;
  for (size_t left = in.count(most_scene_regions, 2); left > 0; --left) {
    const RegionKey previous = key;
    key = read_region_key(in, previous);
    if (key.is_hold() || (!task.scene.parts().empty() && key <= previous)) in.fail("a job's regions are out of order");
    if (!in.ok()) break;
    if (in.flag()) {
      task.scene.copy_region(Survey(replica), key);
    } else {
      read_scene_part(in, task.scene, key);
    }
  }
  if (!in.finish() || checksum != task.scene.checksum()) return {id, {}};
  return {id, std::move(task)};
}

std::string write_work(const Task& task) {
  BitWriter out;
  out.text(task.scene.game().name);
  write_charter(out, task.scene.charter(), task.scene.terrain());
  OfferWriter(task).write(out, task, {});
  return out.take();
}

Result<Task> read_work(std::span<const Game* const> games, std::string_view work) {
  BitReader in(work);
  const auto game = std::ranges::find(games, in.text(default_capacity), &Game::name);
  if (game == games.end()) return Error{"the work is for a game that this client does not have"};
  TerrainSpec terrain;
  Charter charter = read_charter(in, **game, terrain);
  JobOffer offer = read_offer(in, Simulation(**game, std::move(charter), Terrain(terrain)));
  if (!offer.task) return Error{"the work is damaged: " + (in.ok() ? "its checksum is wrong" : in.error())};
  return std::move(*offer.task);
}

Value as_sent(const Value& brief) {
  BitWriter out;
  Coding writing;
  write_record(out, brief, writing);
  const std::string bytes = out.take();
  BitReader in(bytes);
  Coding reading;
  return read_record(in, brief.type(), reading);
}

std::string write_answer(const JobKind& job, std::span<const Value> commands) {
  if (commands.size() > most_commands_per_answer) return "";
  BitWriter out;
  Coding coding;
  out.number(commands.size());
  for (const Value& command : commands) {
    const auto type = std::ranges::find(job.commands, &command.type());
    if (type == job.commands.end()) return "";
    out.number(static_cast<uint64_t>(type - job.commands.begin()), 1);
    write_record(out, command, coding);
  }
  std::string answer = out.take();
  return answer.size() <= most_answer_bytes ? answer : "";
}

Result<std::vector<Value>> read_answer(const JobKind& job, std::string_view answer) {
  BitReader in(answer);
  Coding coding;
  std::vector<Value> commands;
  for (size_t left = in.count(most_commands_per_answer); left > 0 && in.ok(); --left) {
    const uint64_t type = in.number(1);
    if (type >= job.commands.size()) return Error{"a command is not one of the job's"};
    commands.push_back(read_record(in, *job.commands[static_cast<size_t>(type)], coding));
  }
  if (!in.finish()) return Error{in.error()};
  return commands;
}

}  // namespace myriad::protocol
