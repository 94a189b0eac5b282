// One tick of the journal, and the marks that let a resent command be known after a restart.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "schema/bits.h"
#include "sim/game.h"
#include "store/journal.h"

namespace myriad {

struct Entry {
  Tick tick = 0;
  std::vector<Input> inputs;
  std::vector<Mark> marks;
};

std::string write_entry(const Game& game, Tick tick, std::span<const Input> inputs, std::span<const Mark> marks);
Result<Entry> read_entry(const Game& game, Tick tick, std::string_view bytes);

void write_marks(BitWriter& out, std::span<const Mark> marks);
std::vector<Mark> read_marks(BitReader& in);

// The latest mark of each player's latest few clients.
class RecentMarks {
 public:
  static constexpr size_t clients_per_player = 8;

  void add(std::span<const Mark> marks);
  // This command, or a later one of its client, has been applied.
  bool covers(const Mark& mark) const;
  // By player, and then oldest first.
  std::vector<Mark> all() const;

 private:
  std::map<Player, std::vector<Mark>> by_player_;
};

}  // namespace myriad
