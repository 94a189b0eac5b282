#include "store/sqlite/store_writer.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "protocol/session/messages.h"

namespace myriad {
namespace {

constexpr std::chrono::milliseconds pause_before_retry(250);

}  // namespace

StoreWriter::StoreWriter(WorldDatabase& database, const Game& game, Inventory inventory, Tick durable,
                         Tick rewind_ticks, size_t slice_bytes)
    : database_(database),
      rules_(protocol::rules_hash(game)),
      rewind_ticks_(rewind_ticks),
      slice_bytes_(slice_bytes),
      pieces_(database, inventory.manifest, std::move(inventory.rows)),
      checkpointer_(pieces_, std::move(inventory.digests)),
      durable_(durable),
      checkpointed_(inventory.manifest.tick) {}

void StoreWriter::start() {
  stopping_ = false;
  thread_ = std::thread([this] { run(); });
}

void StoreWriter::stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void StoreWriter::run() {
  for (;;) {
    const bool progressed = work();
    std::unique_lock lock(mutex_);
    if (!trouble_.empty()) {
      wake_.wait_for(lock, pause_before_retry, [&] { return stopping_; });
    } else if (!progressed) {
      wake_.wait(lock, [&] { return stopping_ || !entries_.empty() || snapshot_; });
    }
    if (stopping_) return;
  }
}

bool StoreWriter::work() {
  try {
    // Whatever failed is tried again first, so that the world stays paused, and says why, until all is well.
    bool progressed = !entries_must_wait_ && write_entries();
    if (!progressed) {
      entries_must_wait_ = true;
      progressed = write_slice();
      if (!progressed && pruning_) {
        pruning_ = database_.prune(checkpointed_ - std::min<Tick>(checkpointed_, rewind_ticks_));
        progressed = true;
      }
      entries_must_wait_ = false;
    }
    set_trouble({});
    return progressed;
  } catch (const Refusal& failure) {
    set_trouble(failure.what());
    return false;
  }
}

void StoreWriter::drain() {
  while (work()) {
  }
  if (const std::string cause = trouble(); !cause.empty()) throw Refusal(cause);
}

bool StoreWriter::write_entries() {
  if (writing_.empty()) {
    const std::lock_guard lock(mutex_);
    writing_ = std::exchange(entries_, {});
    entries_waiting_ = false;
  }
  if (writing_.empty()) return false;
  database_.put_entries(writing_);
  durable_ = writing_.back().first;
  writing_.clear();
  return true;
}

bool StoreWriter::write_slice() {
  if (!writing_checkpoint_) {
    std::unique_lock lock(mutex_);
    std::optional<WorldSnapshot> snapshot = std::exchange(snapshot_, std::nullopt);
    lock.unlock();
    if (!snapshot) return false;
    checkpointer_.begin(std::move(*snapshot));
    writing_checkpoint_ = true;
  }
  while (!checkpointer_.is_done() && pieces_.bytes_waiting() < slice_bytes_) {
    if (entries_waiting_) return true;
    checkpointer_.encode_next();
  }
  if (!checkpointer_.is_done()) {
    pieces_.flush();
    return true;
  }
  pieces_.commit(checkpointer_.manifest(rules_));
  writing_checkpoint_ = false;
  checkpointed_ = checkpointer_.tick();
  checkpoint_pending_ = false;
  pruning_ = true;
  return true;
}

void StoreWriter::add_entries(std::vector<std::pair<Tick, std::string>> entries) {
  if (entries.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    std::ranges::move(entries, std::back_inserter(entries_));
    entries_waiting_ = true;
  }
  wake_.notify_one();
}

void StoreWriter::add_checkpoint(WorldSnapshot snapshot) {
  {
    const std::lock_guard lock(mutex_);
    snapshot_ = std::move(snapshot);
    checkpoint_pending_ = true;
  }
  wake_.notify_one();
}

std::string StoreWriter::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

void StoreWriter::set_trouble(std::string cause) {
  // Only the thread that works changes it, so that thread may read it freely.
  if (cause == trouble_) return;
  if (cause.empty()) {
    spdlog::info("saving works again; the world goes on from tick {}", durable_.load());
  } else {
    spdlog::error("{}; the world is paused at tick {} until it can be saved", cause, durable_.load());
  }
  const std::lock_guard lock(mutex_);
  trouble_ = std::move(cause);
}

}  // namespace myriad
