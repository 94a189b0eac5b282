#include "protocol/lobby/recording.h"

#include <algorithm>

#include "schema/binary.h"

namespace myriad::protocol {
namespace {

constexpr std::string_view recording_magic = "MYRIADRP";
constexpr size_t recording_checksum_bytes = 8;
constexpr Tick latest_recorded_tick = Tick{1} << 53U;

Result<Heading> read_opening(std::string_view bytes, BitReader& in) {
  if (!bytes.starts_with(recording_magic)) return Error{"not a replay"};
  in.bits(8 * recording_magic.size());
  const uint64_t format = in.bits(32);
  if (in.ok() && format != recording_format_version) {
    return Error{"recorded in format " + std::to_string(format) + ", but this build reads format " +
                 std::to_string(recording_format_version) + "; open it with the build that recorded it"};
  }
  auto heading = read_record<Heading>(in);
  if (heading.first_tick > heading.last_tick || heading.last_tick > latest_recorded_tick)
    in.fail("its ticks are out of order");
  if (!in.ok()) return Error{"the replay is damaged: " + in.error()};
  return heading;
}

void read_keyframes(BitReader& in, Recording& recording) {
  std::vector<Keyframe>& keyframes = recording.keyframes;
  for (size_t count = in.count(); count > 0 && in.ok(); --count) {
    Keyframe keyframe;
    keyframe.tick = in.number_up_to(recording.heading.last_tick);
    keyframe.hash = in.bits(64);
    keyframe.control = read_record<Control>(in);
    keyframe.shared_bytes = static_cast<size_t>(in.number_up_to(keyframes.empty() ? 0 : keyframes[0].rest.size()));
    keyframe.rest = in.text(most_recording_bytes);
    if (keyframes.empty() ? keyframe.tick != recording.heading.first_tick : keyframe.tick <= keyframes.back().tick)
      in.fail("its keyframes are out of order");
    keyframes.push_back(std::move(keyframe));
  }
  if (keyframes.empty()) in.fail("it has no keyframe");
}

}  // namespace

void Heading::describe(Describe<Heading>& heading) {
  heading.field("rules", &Heading::rules);
  heading.field("title", &Heading::title);
  heading.field("first_tick", &Heading::first_tick);
  heading.field("last_tick", &Heading::last_tick);
  heading.field("last_hash", &Heading::last_hash);
  heading.field("ended_at", &Heading::ended_at);
  heading.field("listed", &Heading::listed);
  heading.field("accounts", &Heading::accounts);
  heading.field("score", &Heading::score);
}

const Keyframe& Recording::keyframe_for(Tick tick) const {
  const auto after = std::ranges::upper_bound(keyframes, tick, {}, &Keyframe::tick);
  return after == keyframes.begin() ? *after : *(after - 1);
}

std::string Recording::save_of(const Keyframe& keyframe) const {
  return keyframes.front().rest.substr(0, keyframe.shared_bytes) + keyframe.rest;
}

Recording Recording::leading_to(Tick tick) const {
  const Keyframe& start = keyframe_for(tick);
  const auto round_after = [&](Tick from) {
    return rounds.begin() + static_cast<ptrdiff_t>(from - heading.first_tick);
  };
  return {.heading = {.rules = heading.rules, .title = heading.title, .first_tick = start.tick, .last_tick = tick},
          .keyframes = {{start.tick, start.hash, start.control, 0, save_of(start)}},
          .rounds = {round_after(start.tick), round_after(tick)}};
}

std::string write_recording(const Recording& recording) {
  BitWriter out;
  for (const char letter : recording_magic) out.bits(static_cast<unsigned char>(letter), 8);
  out.bits(recording_format_version, 32);
  write_record(out, recording.heading);
  out.number(recording.keyframes.size());
  for (const Keyframe& keyframe : recording.keyframes) {
    out.number(keyframe.tick);
    out.bits(keyframe.hash, 64);
    write_record(out, keyframe.control);
    out.number(keyframe.shared_bytes);
    out.text(keyframe.rest);
  }
  for (const std::string& round : recording.rounds) out.text(round);
  out.flag(recording.dissent.has_value());
  if (const auto& dissent = recording.dissent) {
    out.number(dissent->seat);
    write_record(out, dissent->who);
    out.text(dissent->save);
  }
  std::string bytes = out.take();
  out.bits(hash_text(bytes), 64);
  return bytes += out.take();
}

Result<Recording> read_recording(std::string_view bytes) {
  if (bytes.size() > most_recording_bytes) return Error{"the replay is over the limit of 1 GiB"};
  const std::string_view body = bytes.substr(0, bytes.size() - std::min(bytes.size(), recording_checksum_bytes));
  BitReader in(body);
  Result<Heading> heading = read_opening(bytes, in);
  if (!heading) return Error{heading.error()};
  if (BitReader(bytes.substr(body.size())).bits(64) != hash_text(body))
    return Error{"the replay is damaged or cut short: its checksum does not match"};
  Recording recording = {.heading = std::move(*heading)};
  read_keyframes(in, recording);
  for (Tick tick = recording.heading.first_tick; tick < recording.heading.last_tick && in.ok(); ++tick) {
    if (recording.rounds.emplace_back(in.text(most_recording_bytes)).empty()) in.fail("a round is empty");
  }
  if (in.flag()) {
    Divergence& dissent = recording.dissent.emplace();
    dissent.seat = static_cast<Player>(in.number_up_to(most_seats));
    dissent.who = read_record<Named>(in);
    dissent.save = in.text(most_evidence_bytes);
  }
  if (!in.finish()) return Error{"the replay is damaged: " + in.error()};
  return recording;
}

Result<Heading> read_heading(std::string_view bytes) {
  BitReader in(bytes);
  return read_opening(bytes, in);
}

}  // namespace myriad::protocol
