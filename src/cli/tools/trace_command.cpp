#include "cli/tools/trace_command.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/refusal.h"
#include "protocol/lobby/recording.h"
#include "protocol/session/messages.h"
#include "schema/json.h"
#include "sim/save/save.h"
#include "sim/tick/tracer.h"

namespace myriad::cli {
namespace {

struct TraceFlags {
  std::string file;
  uint64_t entity = 0;
  std::optional<int64_t> from;
  std::optional<int64_t> tick;
  bool json = false;
};

// Stops early at the subject's death.
std::unique_ptr<Simulation> replay_traced(const TraceFlags& flags, const Games& games, Tracer& tracer) {
  const auto recording = protocol::read_recording(read_file(flags.file, protocol::most_recording_bytes));
  if (!recording) throw Refusal(flags.file + ": " + recording.error());
  const protocol::RecordingHeader& header = recording->header;
  const Tick first = flags.from.value_or(header.first_tick);
  const Tick last = flags.tick.value_or(header.last_tick);
  if (first < header.first_tick || last > header.last_tick || first > last) {
    throw Refusal(fmt::format("--from and --tick: found ticks {} to {}, but {} holds {} to {}", first, last, flags.file,
                              header.first_tick, header.last_tick));
  }
  const protocol::Keyframe& keyframe = recording->keyframe_for(first);
  auto loaded = load_world(games, recording->save_of(keyframe));
  if (!loaded) throw Refusal(flags.file + ": " + loaded.error());
  Simulation& world = **loaded;
  if (world.tick() != keyframe.tick) throw Refusal(flags.file + ": a keyframe is another tick's");
  if (protocol::rules_hash(world.game()) != header.rules)
    throw Refusal(flags.file + ": it was made under other rules; trace it with the build that made it");
  world.trace_with(tracer);
  protocol::ScriptControl control = keyframe.control;
  while (world.tick() < last && (flags.entity == 0 || tracer.death().id == Id::none)) {
    const auto round = static_cast<size_t>(world.tick() - header.first_tick);
    const auto played = protocol::play_round(recording->rounds[round], world, control);
    if (!played || !played->agrees)
      throw Refusal(fmt::format("{}: tick {} does not play as recorded", flags.file, header.first_tick + round + 1));
  }
  return std::move(*loaded);
}

std::string party_named(const Game& game, Id id) {
  if (id == Id::none) return "the server";
  if (!is_service(id) || service_of(id) >= game.services.size()) return fmt::format("entity {}", raw(id));
  return fmt::format("player {}'s {}", player_of(id), game.services[service_of(id)].type->name);
}

std::string sentence_for(const Game& game, const Cause& cause) {
  const std::string_view name = cause.body.type().name;
  if (cause.sort == Cause::Sort::command) return fmt::format("player {} commanded {}", cause.player, name);
  if (cause.sort == Cause::Sort::untraced)
    return fmt::format("{} landed from {}, and its cause is not on record", name, party_named(game, cause.sender));
  const std::string recipient = cause.to.empty()                   ? "the world"
                                : cause.to.size() > 1              ? fmt::format("{} entities", cause.to.size())
                                : cause.to.front() == cause.sender ? "itself"
                                                                   : party_named(game, cause.to.front());
  if (game.body(cause.body).kind)
    return fmt::format("{} made a {}, {}", party_named(game, cause.sender), name, recipient);
  return fmt::format("{} sent {} to {}", party_named(game, cause.sender), name, recipient);
}

Json json_of_cause(const Cause& cause) {
  Json json = {{"tick", cause.tick}};
  if (cause.sort == Cause::Sort::command) {
    json["command"] = cause.body.type().name;
    json["player"] = std::to_string(cause.player);
  } else {
    json["message"] = cause.body.type().name;
    json["sender"] = json_of(cause.sender);
    json["to"] = Json::array();
    for (const Id id : cause.to) json["to"].push_back(json_of(id));
  }
  json["fields"] = json_of(cause.body.type(), cause.body.data());
  return json;
}

int run_trace(const TraceFlags& flags, const Games& games) {
  Tracer tracer(Id{flags.entity});
  const std::unique_ptr<Simulation> world = replay_traced(flags, games, tracer);
  const Tracer::Death& death = tracer.death();
  const bool died = death.id != Id::none;
  if (!died && flags.entity == 0)
    throw Refusal(fmt::format("{}: nothing died by tick {}; name an --entity", flags.file, world->tick()));
  if (!died && Survey(*world).find(Id{flags.entity}).head == nullptr)
    throw Refusal(
        fmt::format("--entity: there is no entity {} on tick {}, and none died", flags.entity, world->tick()));
  const Id subject = died ? death.id : Id{flags.entity};
  const Tick tick = died ? death.tick : world->tick();
  const std::shared_ptr<const Cause> latest = died ? death.cause : tracer.standing_order_of(subject);

  if (flags.json) {
    Json json = {{"entity", json_of(subject)}, {"tick", tick}, {"died", died}, {"causes", Json::array()}};
    for (const Cause* cause = latest.get(); cause != nullptr; cause = cause->earlier.get())
      json["causes"].push_back(json_of_cause(*cause));
    fmt::print("{}\n", json_text(json));
    return 0;
  }
  fmt::print("tick {}: entity {} {}\n", tick, raw(subject), died ? "died" : "is alive");
  for (const Cause* cause = latest.get(); cause != nullptr; cause = cause->earlier.get()) {
    fmt::print("tick {}: {}: {:.120}\n", cause->tick, sentence_for(world->game(), *cause),
               json_text(json_of(cause->body.type(), cause->body.data())));
    if (!cause->earlier && cause->sort == Cause::Sort::message) fmt::print("No earlier cause is on record.\n");
  }
  if (!latest) fmt::print("No cause is on record.\n");
  return 0;
}

}  // namespace

Command trace_command(const Games& games) {
  auto flags = std::make_shared<TraceFlags>();
  return {.name = "trace",
          .help = "Replay a recording, and follow a death or an order back to the command that caused it",
          .flags = {{.name = "FILE", .help = "The recording", .value = &flags->file, .required = true, .is_path = true},
                    {.name = "--entity", .help = "Its id; the last to die by default", .value = &flags->entity},
                    {.name = "--tick", .help = "Stop here; at the end by default", .value = &flags->tick},
                    {.name = "--from", .help = "Start at the keyframe before this tick", .value = &flags->from},
                    json_flag(flags->json)},
          .run = [flags, games] { return run_trace(*flags, games); }};
}

}  // namespace myriad::cli
