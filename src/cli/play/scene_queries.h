// The answers to what a player asks about their scene_index. Each is a few lines, with what matters most first.
#pragma once

#include <string>
#include <vector>

#include "cli/play/scene_index.h"

namespace myriad::cli {

class SceneQueries {
 public:
  explicit SceneQueries(SceneIndex& index) : index_(index) {}

  Strings look();
  Strings here();
  Strings go(const Strings& words);
  Strings list(const Strings& words);
  Strings more();
  // With no words it goes on through the last round, whose order was fixed when it began.
  Strings cycle(const Strings& words, bool backward);
  Strings about(const Strings& words);
  Strings catalogue(const Strings& words);
  // What the player's own are doing.
  Strings activities();

 private:
  std::string brief_line(const SceneEntity& entity);

  SceneIndex& index_;
  std::vector<Id> unlisted_;
  std::vector<Id> cycle_;
  Strings cycle_words_;
  size_t cycle_index_ = 0;
};

}  // namespace myriad::cli
