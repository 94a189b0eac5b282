#include "protocol/lobby/round.h"

#include <algorithm>

#include "protocol/session/frames.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/save/save.h"
#include "sim/save/state_codec.h"

namespace myriad::protocol {
namespace {

// A difference that one tick's bits miss is caught by the next tick's.
constexpr int round_check_bits = 16;

uint64_t round_check(uint64_t hash) { return scramble(hash) >> (64 - round_check_bits); }

}  // namespace

void ScriptControl::describe(Describe<ScriptControl>& control) {
  control.field("scripts", &ScriptControl::scripts);
  control.field("people", &ScriptControl::people).range(0, most_seats).at_most(most_seats);
}

std::string round_frame(const Game& game, const LockstepRound& round, uint64_t hash) {
  BitWriter out;
  write_frame_kind(out, Frame::round);
  out.bits(round_check(hash), round_check_bits);
  out.flag(round.control.has_value());
  if (round.control) write_record(out, *round.control);
  out.append(round.commands);
  out.flag(false);
  out.number(round.inputs.size());
  StateWriter writer(out, game, 0, {});
  for (const Input& input : round.inputs) writer.far_message(input);
  return out.take();
}

RoundResult play_round(BitReader& in, Simulation& world, ScriptControl& control,
                       const std::function<void()>& before_commit) {
  const Survey survey(world);
  const uint64_t check = in.bits(round_check_bits);
  if (in.flag()) control = read_record<ScriptControl>(in);
  std::vector<Input> inputs;
  while (in.flag()) {
    const PlayerCommand given = read_command(in, survey);
    if (!in.ok()) break;
    if (auto posted = check_command(survey, given.player, given.command))
      std::ranges::move(*posted, std::back_inserter(inputs));
  }
  StateReader reader(in, world.game(), 0, {});
  for (size_t count = in.count(); count > 0 && in.ok(); --count) inputs.push_back(reader.far_message());
  if (!in.finish()) return {};
  if (control.scripts) {
    const auto is_person = [&](Player player) { return std::ranges::count(control.people, player) != 0; };
    std::ranges::move(scripted_inputs(survey, is_person), std::back_inserter(inputs));
  }
  world.step(std::move(inputs));
  if (before_commit) before_commit();
  world.commit();
  const uint64_t hash = survey.hash();
  return {hash, round_check(hash) == check};
}

Result<RoundResult> play_round(std::string_view frame, Simulation& world, ScriptControl& control,
                               const std::function<void()>& before_commit) {
  BitReader in(frame);
  if (read_frame_kind(in) != Frame::round) in.fail("it is not a round");
  const RoundResult result = play_round(in, world, control, before_commit);
  if (!in.ok()) return Error{in.error()};
  return result;
}

std::string snapshot_frame(const Simulation& world, const ScriptControl& control) {
  return snapshot_frame(save_world(Survey(world)), control);
}

std::string snapshot_frame(std::string_view save, const ScriptControl& control) {
  BitWriter out;
  write_frame_kind(out, Frame::snapshot);
  write_record(out, control);
  out.text(save);
  return out.take();
}

std::unique_ptr<Simulation> read_snapshot(BitReader& in, std::span<const Game* const> games, ScriptControl& control) {
  control = read_record<ScriptControl>(in);
  const std::string save = in.text(SIZE_MAX);
  if (!in.finish()) return nullptr;
  auto world = load_world(games, save);
  if (world) return std::move(*world);
  in.fail(world.error());
  return nullptr;
}

}  // namespace myriad::protocol
