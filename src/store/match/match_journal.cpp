#include "store/match/match_journal.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/logging.h"
#include "schema/binary.h"

namespace myriad {
namespace {

constexpr int32_t matches_application_id = 0x4D594D41;  // "MYMA"
constexpr std::chrono::milliseconds matches_retry_delay{500};
constexpr size_t bytes_per_write = 128;

constexpr const char* match_tables = R"(
  CREATE TABLE matches (code TEXT PRIMARY KEY, room BLOB NOT NULL, replay_header BLOB NOT NULL,
                        checkpoint_tick INTEGER NOT NULL);
  CREATE TABLE checkpoints (code TEXT PRIMARY KEY, keyframe BLOB NOT NULL);
  CREATE TABLE keyframes (code TEXT NOT NULL, tick INTEGER NOT NULL, keyframe BLOB NOT NULL, PRIMARY KEY (code, tick));
  CREATE TABLE rounds (code TEXT NOT NULL, tick INTEGER NOT NULL, frame BLOB NOT NULL,
                       PRIMARY KEY (code, tick)) WITHOUT ROWID;
  CREATE TABLE commands (entry INTEGER PRIMARY KEY, code TEXT NOT NULL, tick INTEGER NOT NULL, player INTEGER NOT NULL,
                         client INTEGER NOT NULL, request INTEGER NOT NULL, bits INTEGER NOT NULL, encoded BLOB NOT NULL);
)";

// NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast)
std::span<const uint8_t> blob_from(std::string_view bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

std::string_view bytes_in(const Statement& row, int column) {
  const std::span<const uint8_t> blob = row.blob(column);
  return {reinterpret_cast<const char*>(blob.data()), blob.size()};
}
// NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)

void check_read(BitReader& in) {
  if (!in.finish()) throw Refusal(in.error());
}

std::string packed_header(const protocol::RecordingHeader& header) {
  BitWriter out;
  write_record(out, header);
  return out.take();
}

std::string packed_keyframe(const protocol::Keyframe& keyframe) {
  BitWriter out;
  protocol::write_keyframe(out, keyframe);
  return out.take();
}

protocol::Keyframe keyframe_in(const Statement& row, size_t most_shared_bytes) {
  BitReader in(bytes_in(row, 0));
  protocol::Keyframe keyframe = protocol::read_keyframe(in, most_shared_bytes);
  check_read(in);
  return keyframe;
}

// Those that lead on from `after`, up to `last` or the first that is missing.
std::vector<std::string> stored_rounds(Database& database, const std::string& code, Tick after, Tick last) {
  std::vector<std::string> rounds;
  Statement row = database.query(
      "SELECT tick, frame FROM rounds WHERE code = ?1 AND tick > ?2 AND tick <= ?3 ORDER BY tick", code, after, last);
  while (row.next() && static_cast<Tick>(row.integer(0)) == after + rounds.size() + 1)
    rounds.emplace_back(bytes_in(row, 1));
  return rounds;
}

protocol::Recording stored_replay(Database& database, const std::string& code, std::string_view header_bytes) {
  BitReader in(header_bytes);
  protocol::Recording replay = {.header = read_record<protocol::RecordingHeader>(in)};
  check_read(in);
  const protocol::RecordingHeader& header = replay.header;
  auto& keyframes = replay.keyframes;
  Statement row = database.query("SELECT keyframe FROM keyframes WHERE code = ?1 AND tick <= ?2 ORDER BY tick", code,
                                 header.last_tick);
  while (row.next()) keyframes.push_back(keyframe_in(row, keyframes.empty() ? 0 : keyframes[0].rest.size()));
  replay.rounds = stored_rounds(database, code, header.first_tick, header.last_tick);
  if (keyframes.empty() || header.first_tick + replay.rounds.size() != header.last_tick)
    throw Refusal("a part of its replay is missing");
  return replay;
}

std::vector<JournaledCommand> stored_commands(Database& database, const std::string& code) {
  std::vector<JournaledCommand> commands;
  Statement row = database.query(
      "SELECT player, client, request, tick, bits, encoded FROM commands WHERE code = ?1 ORDER BY entry", code);
  while (row.next()) {
    const auto number = [&](int column) { return static_cast<uint64_t>(row.integer(column)); };
    JournaledCommand& command = commands.emplace_back();
    command.request = {static_cast<Player>(number(0)), number(1), number(2), number(3)};
    BitReader in(bytes_in(row, 5));
    for (uint64_t left = number(4); left > 0 && in.ok(); --left) command.encoded.flag(in.flag());
    check_read(in);
  }
  return commands;
}

JournaledMatch stored_match(Database& database, const Statement& row) {
  JournaledMatch match = {std::string(row.text(0)), std::string(bytes_in(row, 1))};
  match.replay = stored_replay(database, match.code, bytes_in(row, 2));
  Statement checkpoint = database.query("SELECT keyframe FROM checkpoints WHERE code = ?1", match.code);
  if (!checkpoint.next()) throw Refusal("its checkpoint is missing");
  match.checkpoint = keyframe_in(checkpoint, 0);
  match.rounds = stored_rounds(database, match.code, match.checkpoint.tick, INT64_MAX);
  match.commands = stored_commands(database, match.code);
  return match;
}

}  // namespace

MatchJournal::MatchJournal(const std::filesystem::path& file) : database_(file) {
  const int format = database_.format(matches_application_id, match_journal_format_version, "a journal of matches");
  database_.use_write_ahead_log();
  if (format == 0) {
    Transaction transaction(database_);
    database_.execute(match_tables);
    database_.set_format(matches_application_id, match_journal_format_version);
    transaction.commit();
  }
  start_writing();
}

MatchJournal::~MatchJournal() = default;

void MatchJournal::start_writing() {
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

std::vector<JournaledMatch> MatchJournal::load() {
  thread_ = {};
  std::vector<JournaledMatch> matches;
  for (Statement row = database_.query("SELECT code, room, replay_header FROM matches"); row.next();) {
    try {
      matches.push_back(stored_match(database_, row));
    } catch (const DatabaseError&) {
      throw;
    } catch (const Refusal& damage) {
      const std::string code(row.text(0));
      log_event(LogLevel::error, "match lost", {{"room", code}, {"reason", damage.what()}});
      remove(code);
    }
  }
  start_writing();
  return matches;
}

void MatchJournal::begin(const std::string& code, const protocol::Recording& replay, std::string room) {
  const protocol::Keyframe& first = replay.keyframes.front();
  queue(first.rest.size(), [this, code, room = std::move(room), header = replay.header, first] {
    const std::string keyframe = packed_keyframe(first);
    erase(code);
    database_.run("INSERT INTO matches VALUES (?1, ?2, ?3, ?4)", code, blob_from(room),
                  blob_from(packed_header(header)), first.tick);
    database_.run("INSERT INTO checkpoints VALUES (?1, ?2)", code, blob_from(keyframe));
    database_.run("INSERT INTO keyframes VALUES (?1, ?2, ?3)", code, first.tick, blob_from(keyframe));
  });
}

void MatchJournal::put_room(const std::string& code, std::string room) {
  const size_t bytes = room.size();
  queue(bytes, [this, code, room = std::move(room)] {
    database_.run("UPDATE matches SET room = ?2 WHERE code = ?1", code, blob_from(room));
  });
}

uint64_t MatchJournal::add_command(const std::string& code, JournaledCommand command) {
  const size_t bits = command.encoded.size_bits();
  return queue(bits / 8, [this, code, bits, given = command.request, encoded = command.encoded.take()] {
    database_.run("INSERT INTO commands VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)", code, given.tick, given.player,
                  given.client, given.request, bits, blob_from(encoded));
  });
}

void MatchJournal::add_round(const std::string& code, Tick tick, std::string frame) {
  const size_t bytes = frame.size();
  queue(bytes, [this, code, tick, frame = std::move(frame)] {
    database_.run("INSERT OR REPLACE INTO rounds VALUES (?1, ?2, ?3)", code, tick, blob_from(frame));
  });
}

void MatchJournal::add_keyframe(const std::string& code, protocol::Keyframe keyframe) {
  const size_t bytes = keyframe.rest.size();
  queue(bytes, [this, code, keyframe = std::move(keyframe)] {
    database_.run("INSERT OR REPLACE INTO keyframes VALUES (?1, ?2, ?3)", code, keyframe.tick,
                  blob_from(packed_keyframe(keyframe)));
  });
}

void MatchJournal::put_checkpoint(const std::string& code, protocol::Keyframe checkpoint,
                                  const protocol::RecordingHeader& replay) {
  const size_t bytes = checkpoint.rest.size();
  queue(bytes, [this, code, checkpoint = std::move(checkpoint), replay] {
    database_.run(
        "DELETE FROM commands WHERE code = ?1 AND tick < (SELECT checkpoint_tick FROM matches WHERE code = ?1)", code);
    database_.run("DELETE FROM rounds WHERE code = ?1 AND tick > ?2 AND tick <= ?3", code, replay.last_tick,
                  checkpoint.tick);
    database_.run("UPDATE matches SET replay_header = ?2, checkpoint_tick = ?3 WHERE code = ?1", code,
                  blob_from(packed_header(replay)), checkpoint.tick);
    database_.run("UPDATE checkpoints SET keyframe = ?2 WHERE code = ?1", code, blob_from(packed_keyframe(checkpoint)));
  });
}

void MatchJournal::remove(const std::string& code) {
  queue(0, [this, code] { erase(code); });
}

void MatchJournal::erase(const std::string& code) {
  for (const char* table : {"matches", "checkpoints", "keyframes", "rounds", "commands"})
    database_.run(fmt::format("DELETE FROM {} WHERE code = ?1", table), code);
}

uint64_t MatchJournal::queue(size_t bytes, std::function<void()> run) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back({bytes + bytes_per_write, std::move(run)});
  unwritten_bytes_ += waiting_.back().bytes;
  arrival_.notify_one();
  return ++queued_;
}

void MatchJournal::work(const std::stop_token& stop) {
  for (bool stopping = false; !stopping;) {
    {
      std::unique_lock lock(mutex_);
      if (failing_) {
        arrival_.wait_for(lock, stop, matches_retry_delay, [] { return false; });
      } else {
        arrival_.wait(lock, stop, [this] { return !waiting_.empty(); });
      }
      stopping = stop.stop_requested();
      std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(writing_));
    }
    if (writing_.empty() || !commit()) continue;
    for (const Write& write : writing_) unwritten_bytes_ -= write.bytes;
    written_ += writing_.size();
    writing_.clear();
  }
}

bool MatchJournal::commit() {
  try {
    Transaction transaction(database_);
    for (const Write& write : writing_) write.run();
    transaction.commit();
  } catch (const DatabaseError& error) {
    if (!failing_.exchange(true))
      log_event(LogLevel::error, "matches stand still until they can be saved", {{"reason", error.what()}});
    return false;
  }
  failing_ = false;
  return true;
}

}  // namespace myriad
