// The latest notice or briefing of each type, for a bot's script to read.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "myriad/schema/describe.h"

namespace myriad {

class LatestNotices {
 public:
  void keep(const Value& notice) {
    const auto same = std::ranges::find(notices_, &notice.type(), [](const Value& kept) { return &kept.type(); });
    (same != notices_.end() ? *same : notices_.emplace_back()) = notice;
  }
  std::span<const Value> all() const { return notices_; }

 private:
  std::vector<Value> notices_;
};

}  // namespace myriad
