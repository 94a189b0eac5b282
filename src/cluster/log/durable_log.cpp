#include "cluster/log/durable_log.h"

#include "cluster/transport/codec.h"

namespace myriad::cluster {
namespace {

// An entry starts with one of these. A large one lists the positions of its parts, which are in a log beside it.
constexpr char entry_inline = 'i';
constexpr char entry_in_parts = 'p';
// Before that may come this, and the position of the entry that it must follow.
constexpr char entry_follows = 'f';
constexpr size_t condition_bytes = 1 + sizeof(LogPosition);

std::string condition_for(LogPosition after) {
  BitWriter out;
  out.bits(after, 64);
  return entry_follows + out.take();
}

std::optional<LogPosition> follows(const LogResult& entry) {
  if (!entry.bytes.starts_with(entry_follows)) return std::nullopt;
  if (entry.bytes.size() < condition_bytes) throw CorruptData("an entry is cut short");
  return BitReader(entry.bytes.substr(1, sizeof(LogPosition))).bits(64);
}

bool follows_at_least(const LogResult& entry, LogPosition position) {
  return follows(entry).value_or(position) >= position;
}

std::string parts_of(std::string_view log) { return std::string(log) + "-parts"; }

}  // namespace

LogResult DurableLog::insist(const std::function<LogResult()>& attempt) {
  for (;; pause_()) {
    if (LogResult answer = attempt(); answer.status != LogResult::Status::unavailable) return answer;
  }
}

std::string DurableLog::entry_for(std::string_view log, std::string_view bytes) {
  if (condition_bytes + bytes.size() < most_entry_bytes) return entry_inline + std::string(bytes);
  std::vector<LogPosition> parts;
  for (size_t start = 0; start < bytes.size(); start += most_entry_bytes)
    parts.push_back(insist([&] { return link_.append(parts_of(log), bytes.substr(start, most_entry_bytes), {}); }).at);
  return entry_in_parts + pack(parts);
}

LogResult DurableLog::whole(std::string_view log, LogResult entry) {
  if (!entry.ok()) return entry;
  if (follows(entry)) entry.bytes.erase(0, condition_bytes);
  if (entry.bytes.starts_with(entry_inline)) {
    entry.bytes.erase(0, 1);
    return entry;
  }
  if (!entry.bytes.starts_with(entry_in_parts)) throw CorruptData("an entry is of no known form");
  for (const LogPosition position : unpack<std::vector<LogPosition>>(std::exchange(entry.bytes, {}).substr(1))) {
    const LogResult part = next_written(parts_of(log), position - 1);
    if (part.at != position) return {LogResult::Status::absent};
    entry.bytes += part.bytes;
  }
  return entry;
}

LogPosition DurableLog::append(std::string_view log, std::string_view bytes) {
  const std::string entry = entry_for(log, bytes);
  return insist([&] { return link_.append(log, entry, {}); }).at;
}

std::optional<LogPosition> DurableLog::append_after(std::string_view log, std::string_view bytes, LogPosition after) {
  if (after == 0 && next_written(log, 0).ok()) return std::nullopt;
  const std::string entry = condition_for(after) + entry_for(log, bytes);
  bool may_have_written = false;
  for (LogPosition end = after;;) {
    const LogResult answer = insist([&] {
      LogResult attempt = link_.append(log, entry, end != 0 ? std::optional(end) : std::nullopt);
      may_have_written = may_have_written || attempt.status != LogResult::Status::conflict;
      return attempt;
    });
    if (answer.ok() && answer.at == after + 1) return answer.at;
    // What got there first may be an earlier try.
    if (const LogResult winner = next_standing(log, after); winner.ok())
      return may_have_written && winner.bytes == entry ? std::optional(winner.at) : std::nullopt;
    if (answer.ok()) {
      pause_();
    } else if (const LogPosition tried = std::exchange(end, last_written(log).at); end <= tried) {
      return std::nullopt;
    }
  }
}

LogResult DurableLog::next_written(std::string_view log, LogPosition position) {
  return insist([&] { return link_.first_after(log, position); });
}

LogResult DurableLog::last_written(std::string_view log) {
  return insist([&] { return link_.last(log); });
}

bool DurableLog::stands(std::string_view log, const LogResult& entry) {
  const std::optional<LogPosition> after = follows(entry);
  if (!after) return true;
  for (LogResult rival = {.at = *after}; rival.at + 1 < entry.at;) {
    rival = next_written(log, rival.at);
    if (!rival.ok() || rival.at >= entry.at) break;
    if (follows_at_least(rival, *after)) return false;
  }
  return true;
}

LogResult DurableLog::next_standing(std::string_view log, LogPosition position) {
  for (LogResult entry = {.at = position};;) {
    entry = next_written(log, entry.at);
    if (!entry.ok() || follows_at_least(entry, position) || stands(log, entry)) return entry;
  }
}

LogResult DurableLog::first_after(std::string_view log, LogPosition position) {
  return whole(log, next_standing(log, position));
}

LogResult DurableLog::at(std::string_view log, LogPosition position) {
  LogResult entry = next_written(log, position - 1);
  return entry.at == position ? whole(log, std::move(entry)) : LogResult{LogResult::Status::absent};
}

LogResult DurableLog::last(std::string_view log) {
  LogResult entry = last_written(log);
  if (entry.ok() && !stands(log, entry)) {
    entry = {LogResult::Status::absent, follows(entry).value_or(0)};
    for (LogResult next; (next = next_standing(log, entry.at)).ok();) entry = std::move(next);
  }
  return whole(log, std::move(entry));
}

void DurableLog::drop_before(std::string_view log, LogPosition position) {
  if (position <= 1) return;
  link_.drop_before(log, position);
  link_.drop_before(parts_of(log), position);
}

}  // namespace myriad::cluster
