// What differs between stored state and the build that loads it, and how many stored values each difference costs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace myriad {

struct MigrationReport {
  struct Change {
    std::string what;
    uint64_t values_lost = 0;  // Dropped, reset or clamped.

    std::string text() const;
  };

  std::vector<Change> changes;

  // A change that is listed already has its count raised.
  void add(const Change& change);
  uint64_t values_lost() const;
  std::vector<std::string> lines() const;
  // If anything is lost: what, and how to keep it or to accept that.
  std::optional<std::string> objection() const;
};

}  // namespace myriad
