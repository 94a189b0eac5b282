#include "schema/migration_report.h"

#include <algorithm>

namespace myriad {

std::string MigrationReport::Change::text() const {
  return values_lost == 0 ? what : what + " (values lost: " + std::to_string(values_lost) + ")";
}

void MigrationReport::add(const Change& change) {
  if (const auto known = std::ranges::find(changes, change.what, &Change::what); known != changes.end()) {
    known->values_lost += change.values_lost;
  } else {
    changes.push_back(change);
  }
}

uint64_t MigrationReport::values_lost() const {
  uint64_t sum = 0;
  for (const Change& change : changes) sum += change.values_lost;
  return sum;
}

std::vector<std::string> MigrationReport::lines() const {
  std::vector<std::string> all;
  all.reserve(changes.size());
  for (const Change& change : changes) all.push_back(change.text());
  return all;
}

std::optional<std::string> MigrationReport::objection() const {
  if (values_lost() == 0) return std::nullopt;
  std::string text = "this build's rules would drop, reset or clamp stored values, so nothing was changed:\n";
  for (const Change& change : changes) {
    if (change.values_lost != 0) text += "  " + change.text() + "\n";
  }
  return text +
         "To keep them, add `renamed_from` or `convert` to the game's descriptions (docs/authors/migrations.md). "
         "To lose them, pass --accept-loss";
}

}  // namespace myriad
