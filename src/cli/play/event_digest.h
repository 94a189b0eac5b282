// Notices what changes from one scene to the next, and sums it up in a few ranked lines.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "cli/play/scene_index.h"

namespace myriad::cli {

class EventDigest {
 public:
  // Before `index` is given the scene.
  void watch(const SceneIndex& index, const Scene& next);
  // What has happened since the last call, the most serious first, in at most four lines.
  Strings take_report(SceneIndex& index);

 private:
  using Tally = std::map<std::string, size_t>;  // By kind.

  std::unordered_set<Id> hurt_;
  std::unordered_set<Id> sighted_;
  std::unordered_map<Id, Tick> last_seen_;  // So that a stranger at the edge of sight is announced once.
  Tally lost_;
  Tally strangers_lost_;
};

// "5 workers, 1 hall", the most numerous first.
std::string tally_in_words(const std::map<std::string, size_t>& counts, size_t most = 4);
std::string kinds_in_words(const SceneEntities& entities, size_t most = 4);

}  // namespace myriad::cli
