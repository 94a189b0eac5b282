#include "server/message_trace.h"

#include <algorithm>
#include <utility>

namespace myriad {

void MessageTrace::follow(const World& world) {
  if (subject_ == Id::none || std::exchange(followed_, world.tick()) == world.tick()) return;
  for (const Letter& letter : world.letters_landed()) {
    const bool received = std::ranges::find(letter.to, subject_) != letter.to.end();
    if (!received && letter.sender != subject_) continue;
    const Id first = letter.to.empty() ? Id::none : letter.to.front();
    add({world.tick(), letter.sender, received ? subject_ : first, letter.to.size(), true, letter.body});
  }
  const Region* home = world.regions().directory().find(subject_);
  if (home == nullptr) return;
  const auto read = [&](const Region& region) {
    for (const Table& table : region.tables) {
      for (const Note& note : table.notes) {
        if (note.due == world.tick() + 1 && (note.to == subject_ || note.sender == subject_))
          add({note.due, note.sender, note.to, 1, false, note.body});
      }
    }
  };
  read(*home);
  for (const Region* region : home->neighbours()) {
    if (region != nullptr && region != home) read(*region);
  }
}

void MessageTrace::add(Line line) {
  if (lines_.size() == most_lines) lines_.pop_front();
  lines_.push_back(std::move(line));
}

}  // namespace myriad
