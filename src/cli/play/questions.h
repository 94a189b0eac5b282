// The answers to what a player asks about their surroundings. Each is a few lines, with what matters most first.
#pragma once

#include <string>
#include <vector>

#include "cli/play/surroundings.h"

namespace myriad::cli {

class Questions {
 public:
  explicit Questions(Surroundings& around) : around_(around) {}

  Phrases look();
  Phrases here();
  Phrases go(const Phrases& words);
  Phrases list(const Phrases& words);
  Phrases more();
  // With no words it goes on through the last round, whose order was fixed when it began.
  Phrases cycle(const Phrases& words, bool backward);
  Phrases about(const Phrases& words);
  Phrases catalogue(const Phrases& words);
  // What the player's own are doing.
  Phrases doings();

 private:
  std::string brief_line(const Thing& thing);

  Surroundings& around_;
  std::vector<Id> unlisted_;
  std::vector<Id> round_;
  Phrases round_words_;
  size_t round_place_ = 0;
};

}  // namespace myriad::cli
