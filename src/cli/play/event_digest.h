// Notices what changes from one scene to the next, and boils any amount of it down to a few ranked lines.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "cli/play/surroundings.h"

namespace myriad::cli {

class EventDigest {
 public:
  // Before `around` is given the scene.
  void watch(const Surroundings& around, const Scene& next);
  // What has happened since the last call, the gravest first, in at most four lines.
  Phrases take_report(Surroundings& around);

 private:
  using Tally = std::map<std::string, size_t>;  // By kind.

  std::unordered_set<Id> hurt_;
  std::unordered_set<Id> sighted_;
  std::unordered_map<Id, Tick> last_seen_;  // So that a stranger at the edge of sight is announced once.
  Tally lost_;
  Tally fallen_;
};

// "5 workers, 1 hall", the most numerous first.
std::string tally_in_words(const std::map<std::string, size_t>& counts, size_t most = 4);
std::string kinds_in_words(const Things& things, size_t most = 4);

}  // namespace myriad::cli
