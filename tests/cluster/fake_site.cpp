#include "cluster/fake_site.h"

namespace myriad::cluster {
namespace {

struct Killed {};

constexpr Time log_timeout = std::chrono::milliseconds(700);

}  // namespace

LogResult FakeLogs::append(std::string_view log, std::string_view bytes, std::optional<LogPosition> after) {
  if (bytes.size() > most_entry_bytes) throw std::length_error("an entry is too long");
  if (after == 0) throw std::invalid_argument("a refusal of this would damage a replica");
  if (after && *after != last(log).at) return {LogResult::Status::conflict};
  entries[std::string(log)].emplace(++last_position, bytes);
  return {LogResult::Status::ok, last_position};
}

LogResult FakeLogs::first_after(std::string_view log, LogPosition position) {
  const auto& kept = entries[std::string(log)];
  const auto found = kept.lower_bound(std::max(position + 1, floors[std::string(log)]));
  return found == kept.end() ? LogResult{LogResult::Status::absent}
                             : LogResult{LogResult::Status::ok, found->first, found->second};
}

LogResult FakeLogs::last(std::string_view log) {
  const auto& kept = entries[std::string(log)];
  return first_after(log, kept.empty() ? 0 : kept.rbegin()->first - 1);
}

void FakeLogs::drop_before(std::string_view log, LogPosition position) {
  floors[std::string(log)] = std::max(floors[std::string(log)], position);
}

FakeLogs FakeLogs::untrimmed() const {
  FakeLogs everything = *this;
  everything.floors.clear();
  return everything;
}

FakeProcess::FakeProcess(FakeSite& site, std::vector<const Game*> games, std::function<void(const RoleContext&)> role)
    : site_(site), games_(std::move(games)), wake_at_(site.now_), thread_([this, run = std::move(role)] {
        baton_.acquire();
        try {
          const auto new_name = [this] { return 1 + site_.random_.below(UINT32_MAX - 1); };
          if (!killed_) run({*this, *this, games_, gauges, new_name, [this] { return asked_to_stop; }});
        } catch (const std::exception& error) {
          refusal = error.what();
        } catch (const Killed&) {
          refusal.clear();
        }
        ended_ = true;
        site_.next_baton().release();
      }) {}

void FakeProcess::kill() {
  killed_ = true;
  wake_at_ = frozen_until = site_.now_;
}

Time FakeProcess::now() const { return site_.now_; }

void FakeProcess::sleep(Time length) {
  if (killed_) throw Killed();
  wake_at_ = now() + length;
  site_.pass_on(baton_);
  wakes_for_mail_ = false;
  if (killed_) throw Killed();
}

void FakeProcess::send(const std::string& address, std::string_view bytes) {
  if (killed_) throw Killed();
  for (FakeProcess& other : site_.processes_) {
    if (&other == this || other.ended_ || std::ranges::count(other.addresses_, address) == 0) continue;
    if (now() < std::max(cut_off_until, other.cut_off_until) || site_.random_.chance(site_.losses_per_thousand, 1000))
      continue;
    const Time due = now() + site_.delay();
    other.inbox_.emplace(due, bytes);
    if (other.wakes_for_mail_) other.wake_at_ = std::min(other.wake_at_, due);
  }
}

std::vector<std::string> FakeProcess::receive(Time longest_wait) {
  if (!inbox_.empty()) longest_wait = std::min(longest_wait, inbox_.begin()->first - now());
  wakes_for_mail_ = true;
  sleep(std::max(longest_wait, Time(5)));
  std::vector<std::string> come;
  while (!inbox_.empty() && inbox_.begin()->first <= now())
    come.push_back(std::move(inbox_.extract(inbox_.begin()).mapped()));
  return come;
}

LogResult FakeProcess::visit_logs(const std::function<LogResult()>& visit) {
  const auto is_reachable = [this] {
    return now() >= std::max(cut_off_until, site_.logs_down_until) &&
           !site_.random_.chance(site_.losses_per_thousand, 1000);
  };
  sleep(site_.delay());
  if (is_reachable()) {
    LogResult answer = visit();
    sleep(site_.delay());
    if (is_reachable()) return answer;
  } else if (site_.random_.chance(1, 3)) {
    site_.late_visits_.emplace(now() + Time(site_.random_.below(3'000'000)), visit);
  }
  sleep(log_timeout);
  return {};
}

LogResult FakeProcess::append(std::string_view log, std::string_view bytes, std::optional<LogPosition> after) {
  // As on a replicated stream, others may land between the check and the write.
  if (after && *after != 0 && *after == site_.logs.last(log).at && site_.random_.chance(1, 2)) after.reset();
  return visit_logs([&logs = site_.logs, name = std::string(log), entry = std::string(bytes), after] {
    return logs.append(name, entry, after);
  });
}

LogResult FakeProcess::first_after(std::string_view log, LogPosition position) {
  return visit_logs(
      [&logs = site_.logs, name = std::string(log), position] { return logs.first_after(name, position); });
}

LogResult FakeProcess::last(std::string_view log) {
  return visit_logs([&logs = site_.logs, name = std::string(log)] { return logs.last(name); });
}

void FakeProcess::drop_before(std::string_view log, LogPosition position) {
  visit_logs([&logs = site_.logs, name = std::string(log), position] {
    logs.drop_before(name, position);
    return LogResult();
  });
}

FakeProcess& FakeSite::start(std::vector<const Game*> games, std::function<void(const RoleContext&)> role) {
  return processes_.emplace_back(*this, std::move(games), std::move(role));
}

void FakeSite::run_for(Time length) {
  test_wakes_at_ = now_ + length;
  pass_on(test_baton_);
}

void FakeSite::kill_all() {
  for (FakeProcess& process : processes_) process.kill();
  run_for(Time(1));
}

Baton& FakeSite::next_baton() {
  Baton* baton = &test_baton_;
  Time earliest = test_wakes_at_;
  for (FakeProcess& process : processes_) {
    const Time due = std::max(process.wake_at_, process.frozen_until);
    if (process.ended_ || due >= earliest) continue;
    earliest = due;
    baton = &process.baton_;
  }
  now_ = std::max(now_, earliest);
  while (!late_visits_.empty() && late_visits_.begin()->first <= now_)
    late_visits_.extract(late_visits_.begin()).mapped()();
  return *baton;
}

void FakeSite::pass_on(Baton& own) {
  Baton& next = next_baton();
  if (&next == &own) return;
  next.release();
  own.acquire();
}

}  // namespace myriad::cluster
