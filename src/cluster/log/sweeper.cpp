#include "cluster/log/sweeper.h"

#include <algorithm>

namespace myriad::cluster {

void Sweeper::drop_before(std::string_view log, LogPosition position) {
  const std::scoped_lock lock(mutex_);
  drops_.push_back({std::chrono::steady_clock::now() + delay_, std::string(log), position});
  arrival_.notify_one();
}

void Sweeper::run(const std::stop_token& stop) {
  for (std::unique_lock lock(mutex_); arrival_.wait(lock, stop, [this] { return !drops_.empty(); }); lock.lock()) {
    const auto due_at = drops_.front().due_at;
    arrival_.wait_until(lock, stop, due_at, [] { return false; });
    if (stop.stop_requested()) return;
    LogPosition end = 0;
    for (; !drops_.empty() && drops_.front().due_at <= std::chrono::steady_clock::now(); drops_.pop_front()) {
      LogPosition& first_needed = first_needed_[drops_.front().log];
      first_needed = std::max(first_needed, drops_.front().end);
      end = std::max(end, first_needed);
    }
    lock.unlock();
    read_up_to(end, stop);
    sweep(stop);
  }
}

void Sweeper::read_up_to(LogPosition end, const std::stop_token& stop) {
  while (read_through_ + 1 < end && !stop.stop_requested()) {
    const std::optional<Found> found = stream_.first_after(read_through_);
    if (!found) return;
    read_through_ = found->at;
    entries_.push_back({found->at, found->bytes, &first_needed_[found->log]});
  }
}

void Sweeper::sweep(const std::stop_token& stop) {
  // For each entry, the bytes between it and the nearest that is needed. Whatever has not been read may be.
  std::vector<size_t> clearance(entries_.size());
  const auto pass = [&](size_t index, size_t& bytes) {
    const Entry& entry = entries_[index];
    const bool is_needed = entry.at >= *entry.first_needed;
    const size_t before = is_needed ? 0 : bytes;
    bytes = is_needed ? 0 : bytes + entry.bytes;
    return before;
  };
  for (size_t index = 0, bytes = most_file_bytes; index < entries_.size(); ++index)
    clearance[index] = pass(index, bytes);
  for (size_t index = entries_.size(), bytes = 0; index-- > 0;)
    clearance[index] = std::min(clearance[index], pass(index, bytes));

  for (size_t index = 0; index < entries_.size() && !stop.stop_requested(); ++index) {
    if (clearance[index] < most_file_bytes) continue;
    if (!stream_.remove(entries_[index].at)) break;
    entries_[index].at = 0;
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.at == 0; });
}

}  // namespace myriad::cluster
