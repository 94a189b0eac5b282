#include "protocol/lobby/recording.h"

#include <algorithm>

#include "schema/binary.h"

namespace myriad::protocol {
namespace {

constexpr std::string_view recording_magic = "MYRIADRP";
constexpr size_t recording_checksum_bytes = 8;
constexpr Tick latest_recorded_tick = Tick{1} << 53U;

Result<RecordingHeader> read_opening(std::string_view bytes, BitReader& in) {
  if (!bytes.starts_with(recording_magic)) return Error{"not a replay"};
  in.bits(8 * recording_magic.size());
  const uint64_t format = in.bits(32);
  if (in.ok() && format != recording_format_version) {
    return Error{"recorded in format " + std::to_string(format) + ", but this build reads format " +
                 std::to_string(recording_format_version) + "; open it with the build that recorded it"};
  }
  auto header = read_record<RecordingHeader>(in);
  if (header.first_tick > header.last_tick || header.last_tick > latest_recorded_tick)
    in.fail("its ticks are out of order");
  if (!in.ok()) return Error{"the replay is damaged: " + in.error()};
  return header;
}

void read_keyframes(BitReader& in, Recording& recording) {
  std::vector<Keyframe>& keyframes = recording.keyframes;
  for (size_t count = in.count(); count > 0 && in.ok(); --count) {
    Keyframe keyframe = read_keyframe(in, keyframes.empty() ? 0 : keyframes[0].rest.size());
    if (keyframe.tick > recording.header.last_tick) in.fail("a keyframe is after its last tick");
    if (keyframes.empty() ? keyframe.tick != recording.header.first_tick : keyframe.tick <= keyframes.back().tick)
      in.fail("its keyframes are out of order");
    keyframes.push_back(std::move(keyframe));
  }
  if (keyframes.empty()) in.fail("it has no keyframe");
}

}  // namespace

void RecordingHeader::describe(Describe<RecordingHeader>& header) {
  header.field("rules", &RecordingHeader::rules);
  header.field("title", &RecordingHeader::title);
  header.field("first_tick", &RecordingHeader::first_tick);
  header.field("last_tick", &RecordingHeader::last_tick);
  header.field("last_hash", &RecordingHeader::last_hash);
  header.field("ended_at", &RecordingHeader::ended_at);
  header.field("listed", &RecordingHeader::listed);
  header.field("accounts", &RecordingHeader::accounts);
  header.field("score", &RecordingHeader::score);
}

void write_keyframe(BitWriter& out, const Keyframe& keyframe) {
  out.number(keyframe.tick);
  out.bits(keyframe.hash, 64);
  write_record(out, keyframe.control);
  out.number(keyframe.shared_bytes);
  out.text(keyframe.rest);
}

Keyframe read_keyframe(BitReader& in, size_t most_shared_bytes) {
  Keyframe keyframe;
  keyframe.tick = in.number_up_to(latest_recorded_tick);
  keyframe.hash = in.bits(64);
  keyframe.control = read_record<ScriptControl>(in);
  keyframe.shared_bytes = static_cast<size_t>(in.number_up_to(most_shared_bytes));
  keyframe.rest = in.text(most_recording_bytes);
  return keyframe;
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
  const auto round_after = [&](Tick from) { return rounds.begin() + static_cast<ptrdiff_t>(from - header.first_tick); };
  return {.header = {.rules = header.rules, .title = header.title, .first_tick = start.tick, .last_tick = tick},
          .keyframes = {{start.tick, start.hash, start.control, 0, save_of(start)}},
          .rounds = {round_after(start.tick), round_after(tick)}};
}

std::string write_recording(const Recording& recording) {
  BitWriter out;
  for (const char letter : recording_magic) out.bits(static_cast<unsigned char>(letter), 8);
  out.bits(recording_format_version, 32);
  write_record(out, recording.header);
  out.number(recording.keyframes.size());
  for (const Keyframe& keyframe : recording.keyframes) write_keyframe(out, keyframe);
  for (const std::string& round : recording.rounds) out.text(round);
  out.flag(recording.divergence.has_value());
  if (const auto& divergence = recording.divergence) {
    out.number(divergence->seat);
    write_record(out, divergence->who);
    out.text(divergence->save);
  }
  std::string bytes = out.take();
  out.bits(hash_text(bytes), 64);
  return bytes += out.take();
}

Result<Recording> read_recording(std::string_view bytes) {
  if (bytes.size() > most_recording_bytes) return Error{"the replay is over the limit of 1 GiB"};
  const std::string_view body = bytes.substr(0, bytes.size() - std::min(bytes.size(), recording_checksum_bytes));
  BitReader in(body);
  Result<RecordingHeader> header = read_opening(bytes, in);
  if (!header) return Error{header.error()};
  if (BitReader(bytes.substr(body.size())).bits(64) != hash_text(body))
    return Error{"the replay is damaged or cut short: its checksum does not match"};
  Recording recording = {.header = std::move(*header)};
  read_keyframes(in, recording);
  for (Tick tick = recording.header.first_tick; tick < recording.header.last_tick && in.ok(); ++tick) {
    if (recording.rounds.emplace_back(in.text(most_recording_bytes)).empty()) in.fail("a round is empty");
  }
  if (in.flag()) {
    Divergence& divergence = recording.divergence.emplace();
    divergence.seat = static_cast<Player>(in.number_up_to(most_seats));
    divergence.who = read_record<PlayerName>(in);
    divergence.save = in.text(most_desync_dump_bytes);
  }
  if (!in.finish()) return Error{"the replay is damaged: " + in.error()};
  return recording;
}

Result<RecordingHeader> read_recording_header(std::string_view bytes) {
  BitReader in(bytes);
  return read_opening(bytes, in);
}

}  // namespace myriad::protocol
