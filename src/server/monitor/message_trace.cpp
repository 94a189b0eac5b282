#include "server/monitor/message_trace.h"

#include <algorithm>
#include <utility>

namespace myriad {

void MessageTrace::follow(const Simulation& world) {
  if (subject_ == Id::none || std::exchange(followed_, world.tick()) == world.tick()) return;
  for (const FarMessage& far_message : world.far_messages_landed()) {
    const bool received = std::ranges::find(far_message.to, subject_) != far_message.to.end();
    if (!received && far_message.sender != subject_) continue;
    const Id first = far_message.to.empty() ? Id::none : far_message.to.front();
    add({world.tick(), far_message.sender, received ? subject_ : first, far_message.to.size(), true, far_message.body});
  }
  const RegionState* home = world.regions().directory().find(subject_);
  if (home == nullptr) return;
  const auto read = [&](const RegionState& region) {
    for (const Table& table : region.tables) {
      for (const NearMessage& near_message : table.near_messages) {
        if (near_message.due == world.tick() + 1 && (near_message.to == subject_ || near_message.sender == subject_))
          add({near_message.due, near_message.sender, near_message.to, 1, false, near_message.body});
      }
    }
  };
  read(*home);
  for (const RegionState* region : home->neighbours()) {
    if (region != nullptr && region != home) read(*region);
  }
}

void MessageTrace::add(Line line) {
  if (lines_.size() == most_lines) lines_.pop_front();
  lines_.push_back(std::move(line));
}

}  // namespace myriad
